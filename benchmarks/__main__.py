"""`python -m benchmarks accuracy`, `speed` and `tour`."""

import json
import os
import platform
import sys
import tempfile
import traceback
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.accuracy import DEFAULT_PROTOCOLS, PEERS, compare
from benchmarks.harness import Bench, timed
from patchface.errors import MissingWeightsError, PatchfaceError
from patchface.evaluation import results_table
from patchface.evaluation.tables import markdown
from patchface.vision.weights import HOW_TO_GET, default_weights_folder, has_weights

CACHE = Path(__file__).parent.parent / ".cache" / "embeddings"

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Data = Annotated[Path, typer.Option(exists=True, help="The folder that holds the data sets.")]
Weights = Annotated[
    Path | None, typer.Option(envvar="PATCHFACE_WEIGHTS", help="The folder of the ONNX files.")
]
Cache = Annotated[Path, typer.Option(help="Keeps the embeddings that are not timed.")]
Out = Annotated[Path | None, typer.Option("--json", help="Also write the figures to this file.")]
Tiny = Annotated[bool, typer.Option("--tiny", help="A smoke test, whose figures mean nothing.")]


@app.command()
def accuracy(
    data: Data,
    protocols: Annotated[list[str] | None, typer.Argument()] = None,
    only: Annotated[list[str] | None, typer.Option(help="sface, dlib or a method.")] = None,
    seeds: Annotated[int, typer.Option(min=1)] = 5,
    weights: Weights = None,
    cache: Cache = CACHE,
    out: Out = None,
    tiny: Tiny = False,
) -> None:
    """The accuracy of `ensemble`, SFace alone and dlib, on the same splits and probes."""
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, _weights(weights), cache, Path(scratch), tiny)
        contenders = only or ["ensemble", *PEERS]
        for result in compare(bench, protocols or DEFAULT_PROTOCOLS, contenders, seeds):
            print(f"{result.protocol}: {result.method} done", file=sys.stderr)
            results.append(result)
            _write(out, [result.model_dump(mode="json") for result in results])
    print(results_table(results))


@app.command()
def speed(
    data: Data,
    cases: Annotated[list[str] | None, typer.Argument(help="By default, the usual.")] = None,
    earlier: Annotated[
        Path | None, typer.Option(exists=True, help="For `enrol`: a checkout with its own .venv.")
    ] = None,
    people: Annotated[int, typer.Option(min=1000, help="For `people`: the most.")] = Bench.people,
    weights: Weights = None,
    cache: Cache = CACHE,
    out: Out = None,
    tiny: Tiny = False,
) -> None:
    """Times patchface and the peers turn about. Run it on an idle Linux machine."""
    from benchmarks.speed.cases import CASES, USUAL

    if unknown := set(cases or []) - CASES.keys():
        raise typer.BadParameter(f"No case {min(unknown)!r}. Use: {', '.join(CASES)}.")
    cases = cases or [case for case in USUAL if earlier or case != "enrol"]
    rows, failed, machine = [], [], _machine()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, _weights(weights), cache, Path(scratch), tiny, earlier, people)
        for case in cases:
            try:
                own, seconds = timed(partial(CASES[case], bench))
            except Exception:  # The other cases' minutes of work are still worth reporting.
                traceback.print_exc()
                failed.append(case)
                continue
            print(f"{case} took {seconds:.0f} s", file=sys.stderr)
            rows += [(case, row) for row in own]
            listed = [{"case": case, **asdict(row)} for case, row in rows]
            _write(out, {"machine": machine, "tiny": tiny, "rows": listed})
    header = ["Case", "Work", "patchface (rank-1)", "Against (rank-1)", "Ratio", "Target"]
    print(markdown(header, [[case, *row.cells()] for case, row in rows]))
    print(f"\n{machine}")
    if failed:
        sys.exit(f"These cases failed: {', '.join(failed)}.")


@app.command()
def tour(
    data: Data, weights: Weights = None, cache: Cache = CACHE, out: Out = None, tiny: Tiny = False
) -> None:
    """Times every route and command, on small and on large inputs, with all cores."""
    from benchmarks.tour import inputs, tour

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, _weights(weights), cache, Path(scratch), tiny)
        small, large = tour(bench)
    _write(out, {"machine": _machine(), "tiny": tiny, "small": small, "large": large})
    rows = [
        [name, *(f"{times[name]:,.1f}" if name in times else "" for times in (small, large))]
        for name in sorted(small, key=lambda name: -(small | large)[name])
    ]
    print(markdown(["Route or command", "Small, in ms", "Large, in ms"], rows))
    print(f"\nSmall: {inputs.SMALL}.\nLarge: {inputs.LARGE}.\n{_machine()}")


def _weights(folder: Path | None) -> Path:
    folder = (folder or default_weights_folder()).resolve()
    if not has_weights(folder):
        raise MissingWeightsError("weights_missing", f"{folder} holds no weights. {HOW_TO_GET}")
    return folder


def _write(out: Path | None, figures: object) -> None:
    """After every step, so that a run that is cut short keeps what it measured."""
    if out:
        out.write_text(json.dumps(figures, indent=1))


def _machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    cores = len(os.sched_getaffinity(0))
    return f"{next(names, platform.machine())}, {cores} cores, Python {platform.python_version()}"


if __name__ == "__main__":
    try:
        app()
    except PatchfaceError as error:
        sys.exit(str(error))

"""`patchface evaluate`: accuracy on a benchmark protocol, the papers' tables, or your own data."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from patchface.errors import InputError
from patchface_service.cli.options import AsJson, Param, parse_param_options
from patchface_service.cli.output import counted, print_json, progress_bar, say, warn


def _path(help: str, *, exists: bool = False) -> Any:
    return typer.Option(help=help, exists=exists, metavar="PATH")


def _count(help: str) -> Any:
    return typer.Option(help=help, min=1, metavar="N")


def _names(flag: str, help: str) -> Any:
    return typer.Option(flag, help=f"{help} Repeatable.", metavar="NAME")


def evaluate(
    data: Annotated[
        Path,
        _path(
            "A public set's folder, or one that holds several. With no protocol or table: your "
            "folder of people, or file of labelled vectors.",
            exists=True,
        ),
    ],
    protocols: Annotated[
        list[str] | None, typer.Argument(help="Such as yaleb-30, ar-disguise or lfw-5.")
    ] = None,
    methods: Annotated[
        list[str] | None, _names("--method", "By default, ensemble. plain-sface is the peer.")
    ] = None,
    param: Param = None,
    paper: Annotated[bool, typer.Option("--paper", help="Use the papers' settings.")] = False,
    dimensions: Annotated[
        list[int] | None, typer.Option(min=1, metavar="N", help="Repeat it to sweep.")
    ] = None,
    tables: Annotated[
        list[str] | None, _names("--table", "Reproduce a paper's table: lre-1, mct-1, ... or all.")
    ] = None,
    seeds: Annotated[int, _count("How often to repeat, with new splits and patches.")] = 5,
    validation: Annotated[
        bool, typer.Option("--validation", help="Only the people set aside to choose settings on.")
    ] = False,
    sets: Annotated[list[str] | None, _names("--set", "Only this probe set.")] = None,
    enrol: Annotated[int | None, _count("Enrol so many random images of each person.")] = None,
    people: Annotated[int | None, _count("Enrol only so many random people.")] = None,
    max_probes: Annotated[int | None, _count("A random subset of each probe set.")] = None,
    input: Annotated[
        Literal["photo", "crop"], typer.Option(help="What your images are.")
    ] = "photo",
    probes: Annotated[
        Path | None, _path("Your own probes, laid out as --data.", exists=True)
    ] = None,
    strangers: Annotated[Path | None, _path("Your own strangers, likewise.", exists=True)] = None,
    no_weights: Annotated[
        bool, typer.Option("--no-weights", help="Do without the weight files, even if present.")
    ] = False,
    cache: Annotated[Path | None, _path("A folder that keeps embeddings for later runs.")] = None,
    plots: Annotated[Path | None, _path("A folder to draw the plots in.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure accuracy on a benchmark protocol, on the papers' tables, or on your own data."""
    from patchface.evaluation import Evaluator, own_protocol, papers, results_table
    from patchface.evaluation.catalogue import find_protocols
    from patchface.evaluation.plain import PLAIN
    from patchface.evaluation.plots import prepare_plots, save_plots
    from patchface.models.methods import default_method, parse_params
    from patchface_service.cli.weights import local_weights

    params = parse_param_options(param)
    changes: dict[str, Any] = {"enrol": enrol, "people": people, "max_probes": max_probes}
    changes = {name: value for name, value in changes.items() if value}
    if tables and (protocols or params or dimensions or sets or changes or validation):
        raise InputError("invalid_options", "--table fixes the protocols and their settings.")
    if (tables or protocols) and (probes or strangers):
        raise InputError("invalid_options", "A protocol fixes its own probes and strangers.")

    wanted = papers.find_tables(tables or [])
    jobs = papers.table_jobs(wanted, methods or [])
    if not tables:
        named = find_protocols(protocols or [])
        for protocol in named or [own_protocol(data, input, probes, strangers)]:
            protocol = replace(protocol.only(sets) if sets else protocol, **changes)
            for method in methods or [default_method(protocol.input)]:
                settings = papers.paper_params(protocol.name, method) if paper else {}
                job = papers.Job(protocol, method, settings | params)
                jobs += [job.at_dimensions(count) for count in dimensions or []] or [job]
    if not jobs:
        raise InputError("invalid_options", "Those tables have no row for that method.")

    # Whatever can be refused is refused now, and not after an hour's work.
    local = local_weights(download=False)
    weights = None if no_weights else local.folder
    embedding, limits = None if no_weights else local.embedding, local.vision.limits
    evaluator = Evaluator(data, weights=weights, embedding=embedding, cache=cache, limits=limits)
    for job in jobs:
        if job.method != PLAIN:
            parse_params(job.method, job.params, job.protocol.input)
        evaluator.load(job.protocol)
    if plots:
        prepare_plots(plots)

    results = []
    for job in jobs:
        with progress_bar(f"{job.protocol.name}, {job.method}") as progress:
            results.append(
                evaluator.evaluate(
                    job.protocol,
                    job.method,
                    job.params,
                    seeds=seeds,
                    validation=validation,
                    progress=progress,
                )
            )

    for file, reason in {f: why for result in results for f, why in result.skipped.items()}.items():
        warn(f"Skipped {file}: {reason}")
    if as_json:
        print_json(results)
    else:
        used = any(result.embedding or result.detector not in (None, "haar") for result in results)
        brackets = "the paper's figure" if tables else "the mean on held-out people"
        report = [f"{table.title}\n\n{table.render(results)}" for table in wanted]
        for line in "\n\n".join(report or [results_table(results)]).split("\n"):
            say(line)
        say("")
        say(
            f"In percent, over {counted(seeds, 'seed')}, {'with' if used else 'without'} weights. "
            f"In brackets: {brackets}."
        )
    for path in save_plots(results, plots) if plots else []:
        warn(f"Drew {path}")

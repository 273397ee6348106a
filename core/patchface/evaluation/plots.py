"""Draws whichever plots a set of results supports, as PNG files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from patchface.errors import PatchfaceError
from patchface.evaluation.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def prepare_plots(folder: Path) -> None:
    """Fail before the work, if its plots could not be saved."""
    if find_spec("matplotlib") is None:
        raise PatchfaceError(
            "extra_missing", "Plots need matplotlib. Install it, or patchface's `plots` extra."
        )
    folder.mkdir(parents=True, exist_ok=True)


def save_plots(results: Sequence[Result], folder: Path) -> list[Path]:
    """One file for each protocol and kind of plot, and a patch map for each method with patches."""
    from cycler import cycler
    from matplotlib import rc_context
    from matplotlib.colors import TABLEAU_COLORS
    from matplotlib.figure import Figure

    prepare_plots(folder)
    drawings: list[tuple[str, Callable[[Axes, list[Result]], None], list[Result]]] = []
    for protocol in dict.fromkeys(result.protocol for result in results):
        own = [result for result in results if result.protocol == protocol]
        drawings += [(f"{protocol}-{name}", draw, own) for name, draw in CURVES.items()]
        last_of_each = {result.method: result for result in own if result.patches}
        drawings += [(f"{protocol}-patches-{m}", _patches, [r]) for m, r in last_of_each.items()]

    files = []
    styles = cycler(linestyle=["-", "--", ":", "-."]) * cycler(color=TABLEAU_COLORS)
    # A folder's name is text, even with dollar signs in it.
    with rc_context({"text.parse_math": False, "axes.prop_cycle": styles}):
        for name, draw, own in drawings:
            figure = Figure(figsize=(7, 5))
            axes = figure.subplots()
            draw(axes, own)
            if axes.lines:
                axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
                axes.grid(alpha=0.3)
            if axes.has_data():
                axes.set_title(name)
                files.append(folder / f"{name}.png")
                figure.savefig(files[-1], dpi=130, bbox_inches="tight")
    return files


def _label(result: Result, probes: str) -> str:
    return f"{result.label}: {probes}" if len(result.sets) > 1 else result.label


def _cmc(axes: Axes, results: list[Result]) -> None:
    for result in results:
        for name, own in result.sets.items():
            axes.plot(range(1, len(own.cmc) + 1), own.cmc, marker=".", label=_label(result, name))
    axes.set(xlabel="Rank", ylabel="Probes whose person is within the rank (%)")
    axes.locator_params(axis="x", integer=True)


def _occlusion(axes: Axes, results: list[Result]) -> None:
    for result in results:
        if len(result.sets) > 1:
            figures = [own.full["rank1"] for own in result.sets.values()]
            means, spreads = [f.mean for f in figures], [f.spread or 0 for f in figures]
            axes.errorbar(list(result.sets), means, spreads, marker=".", label=result.label)
    axes.set(xlabel="Cover, or the blocks' side in pixels", ylabel="Rank-1 (%)")


def _strangers(axes: Axes, results: list[Result]) -> None:
    for result in results:
        for name, own in result.sets.items():
            if own.fnir_by_fpir:
                fpirs, fnirs = zip(*own.fnir_by_fpir, strict=True)
                (line,) = axes.plot(fpirs, fnirs, label=_label(result, name))
                default = own.full["fpir"].mean, own.full["fnir"].mean
                axes.plot(*default, "o", color=line.get_color())
    axes.set_xscale("symlog", linthresh=0.1)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="FPIR (%); the dot is the default threshold", ylabel="FNIR (%)")


def _dimensions(axes: Axes, results: list[Result]) -> None:
    lines: dict[str, dict[int, float]] = {}
    for result in results:
        rest = dict(result.params)
        if dimensions := rest.pop("dimensions", None):
            unswept = result.model_copy(update={"params": rest})
            for name, own in result.sets.items():
                lines.setdefault(_label(unswept, name), {})[dimensions] = own.full["rank1"].mean
    for label, points in lines.items():
        if len(points) > 1:
            axes.plot(*zip(*sorted(points.items()), strict=True), marker=".", label=label)
    axes.set(xlabel="Dimensions", ylabel="Rank-1 (%)")


def _boosting(axes: Axes, results: list[Result]) -> None:
    for result in results:
        if steps := result.details.get("boosting"):
            errors = [100 * step["training_error"] for step in steps]
            axes.plot(range(1, len(errors) + 1), errors, marker=".", label=result.label)
    axes.set(xlabel="Boosting step", ylabel="Leave-one-out error (%)")


def _patches(axes: Axes, results: list[Result]) -> None:
    from matplotlib.collections import PatchCollection
    from matplotlib.patches import Rectangle

    lightest_first = sorted(results[0].patches, key=lambda patch: patch[4])
    alphas = [patch[4] for patch in lightest_first]
    boxes = PatchCollection(
        [Rectangle((x, y), width, height) for x, y, width, height, _ in lightest_first],
        array=alphas,
        cmap="coolwarm",
        alpha=0.6,
    )
    axes.add_collection(boxes)
    axes.set(xlim=(0, 1), ylim=(1, 0), aspect=1, xlabel=f"{len(alphas)} patches on the face")
    axes.figure.colorbar(boxes, label="Learned weight")


CURVES = {
    "cmc": _cmc,
    "occlusion": _occlusion,
    "strangers": _strangers,
    "dimensions": _dimensions,
    "boosting": _boosting,
}

"""Results as Markdown tables, which also read well in a terminal."""

from collections.abc import Sequence

from patchface.evaluation.results import Result, SetResult

COLUMNS = {
    "rank1": "Rank-1",
    "named": "Named",
    "named_at_1pct_fpir": "Named at 1% FPIR",
    "fpir": "FPIR",
    "gfc_on_disguise": "GFC on disguise",
    "no_face": "No face",
    "unconverged": "Unconverged",
}
SHOWN_IF_NOT_ZERO = ("no_face", "unconverged")


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    cells = [[cell.replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def results_table(results: Sequence[Result]) -> str:
    """Percentages as mean ± spread, with the mean on held-out people in brackets."""
    sets = [(result, name, own) for result in results for name, own in result.sets.items()]
    shown = [
        column
        for column in COLUMNS
        if any(
            column in own.full and (own.full[column].mean or column not in SHOWN_IF_NOT_ZERO)
            for _, _, own in sets
        )
    ]
    rows = [
        [
            result.protocol + (" (validation)" if result.validation else ""),
            f"{name}: {own.probes}" + (f" + {own.strangers}" if own.strangers else ""),
            result.label,
            *(_cell(own, column) for column in shown),
        ]
        for result, name, own in sets
    ]
    return markdown(["Protocol", "Probes", "Method", *(COLUMNS[name] for name in shown)], rows)


def _cell(own: SetResult, column: str) -> str:
    if column not in own.full:
        return ""
    held_out = f" ({own.held_out[column].mean:.2f})" if column in own.held_out else ""
    runs = own.full[column].runs
    worst = f", at worst {max(runs):.2f}" if column == "fpir" and len(runs) > 1 else ""
    return f"{own.full[column]}{held_out}{worst}"

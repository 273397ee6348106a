"""CSV and TSV files: one vector a line, perhaps with a header and a column of labels."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from patchface.vectors.table import LABEL_NAMES, Table, unreadable

DELIMITERS = "\t;,| "
ROW_NAMES = ("", "unnamed: 0", "index", "id", "file", "filename", "path", "image")
HEAD = 200  # lines from which the layout is told
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
SWAP_MARKS = str.maketrans(",.", ".,")

Line = tuple[int, list[str]]


def read_text(path: Path, length: int | None, labelled: bool) -> Table:
    """A line that has one number more than `length`, or must be `labelled`, holds a label."""
    text = path.read_text(encoding="utf-8-sig")
    lines = _lines(text, max(DELIMITERS, key=lambda delimiter: _fit(text, delimiter)))
    head = list(islice(lines, HEAD))
    header = _take_header(head)
    if not head:
        return Table([], None)
    width = len(header or head[0][1])
    sample = [(cells + [""] * width)[:width] for _, cells in head]
    columns = [i for i in range(width) if not (header and header[i] in ROW_NAMES)]
    label = _named_label(header) if header else None
    if label is not None:  # Other columns that hold no number at all are notes.
        columns = [i for i in columns if any(_is_number(cells[i]) for cells in sample)]
    else:
        label = next((i for i in columns[:1] + columns[-1:] if _holds_words(sample, i)), None)
    if label is None and header and "id" in header and labelled:
        label = header.index("id")
    if label is None and (labelled or len(columns) - 1 == length):
        label = _whole_number_column(sample, columns)
    columns = [column for column in columns if column != label]
    return _parse(chain(head, lines), width, columns, label, _decimal_mark(head, columns))


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _fit(text: str, delimiter: str) -> int:
    """How many numbers stand alone in the first lines, when they are split so."""
    try:
        head = list(islice(_lines(text[:4_000_000], delimiter), 20))
    except csv.Error:
        return 0
    # Decimal commas also split into numbers, so any sign of a rarer delimiter outweighs them.
    rare = delimiter in "\t;" and bool(head) and len(head[-1][1]) > 1
    return sum(_is_number(cell) for _, cells in head for cell in cells) * (1000 if rare else 1)


def _is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", "."))
    except ValueError:
        return False
    return True


def _take_header(head: list[Line]) -> list[str] | None:
    """Remove titles, the header and units from `head`, and return the header's names."""
    above = []
    while head and (_is_header(head) or _is_title(head)):
        above.append([cell.lstrip("# ").lower() for cell in head.pop(0)[1]])
    width = len(head[0][1]) if head else 0
    named = [names for names in above if len(names) >= width and _named_label(names) is not None]
    return next(iter(named + [names for names in above if len(names) == width]), None)


def _is_title(head: list[Line]) -> bool:
    (_, first), (_, last) = head[0], head[-1]
    return len(first) <= 2 and len(last) > 3 and not _is_number(first[0])


def _is_header(head: list[Line]) -> bool:
    cells = head[0][1]
    numbers = [cell for cell in cells if _is_number(cell)]
    if not numbers or any(cell.lower() in ("label", "subject") for cell in cells):
        return True
    # pandas numbers the columns that have no name.
    counts_up = len(head) > 1 and numbers == [str(column) for column in range(len(numbers))]
    return counts_up and (len(numbers) > 4 or any("." in cell for cell in head[1][1]))


def _named_label(header: list[str]) -> int | None:
    names = LABEL_NAMES[:-1] if "x" in header else LABEL_NAMES  # Beside an x, y is a coordinate.
    return next((header.index(name) for name in names if name in header), None)


def _holds_words(sample: list[list[str]], column: int) -> bool:
    """A few words among numbers are faults, and do not make the column one of text."""
    filled = [cells[column] for cells in sample if cells[column]]
    return 2 * sum(not _is_number(cell) for cell in filled) > len(filled)


def _whole_number_column(sample: list[list[str]], columns: list[int]) -> int:
    """Labels that are numbers are taken only where nothing else could be meant."""
    whole = [
        column
        for column in columns
        if all(_is_number(cells[column]) for cells in sample)
        and all(float(cells[column].replace(",", ".")).is_integer() for cells in sample)
    ]
    if len(whole) != 1 or whole[0] not in (columns[0], columns[-1]):
        raise unreadable(
            f"Its lines have {len(columns)} numbers, and none is clearly a label. "
            "Add a header line that names the labels' column `label`."
        )
    return whole[0]


def _decimal_mark(head: list[Line], columns: list[int]) -> str:
    values = [
        (line, cells[column])
        for line, cells in head
        for column in columns
        if column < len(cells) and _is_number(cells[column])
    ]
    commas = [(line, cell) for line, cell in values if "," in cell]
    if commas and all(GROUPED.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise unreadable(
            f"Line {line}: the comma in {cell} may mark thousands or decimals. "
            "Write numbers with a decimal point, and without thousands separators."
        )
    return "," if commas else "."


def _parse(
    lines: Iterator[Line], width: int, columns: list[int], label: int | None, mark: str
) -> Table:
    rows, labels, numbers = [], [], []
    needed = max([*columns, label or 0]) + 1
    for line, cells in lines:
        if not needed <= len(cells) <= width:
            raise unreadable(f"Line {line} has {len(cells)} values, where {width} were expected.")
        row = np.empty(len(columns))
        for position, column in enumerate(columns):
            cell = cells[column]
            try:
                row[position] = float(cell.translate(SWAP_MARKS) if mark == "," else cell)
            except ValueError:
                raise unreadable(
                    f"Line {line}, column {column + 1}: {cell[:40]!r} is not a number like "
                    f"0{mark}25. Only a column of labels may hold anything else."
                ) from None
        rows.append(row)
        numbers.append(line)
        if label is not None:
            labels.append(cells[label])
    return Table(rows, None if label is None else labels, numbers)

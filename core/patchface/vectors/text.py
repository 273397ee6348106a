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
    if not head:
        return Table([], None)
    header = _take_header(head)
    width = len(header or head[0][1])
    sample = [cells for _, cells in head if len(cells) == width]
    label = _named_label(header) if header else None
    columns = [
        column
        for column in range(width)
        if column != label and not (header and header[column] in ROW_NAMES)
    ]
    if label is None:
        label = _text_column(sample, columns) if columns else None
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
    """Remove titles and the header from `head`, and return the header's names."""
    header = None
    while len(head) > 1 and (_is_header(head[0][1], head[1][1]) or _is_title(head)):
        header = [cell.lstrip("# ").lower() for cell in head.pop(0)[1]]
    if header and len(header) == len(head[0][1]):
        return header
    if header and _named_label(header) is not None and len(header) > 2:
        return header  # It is the first row that is too short or too long.
    return None


def _is_title(head: list[Line]) -> bool:
    (_, first), (_, last) = head[0], head[-1]
    return len(first) <= 2 and len(last) > 3 and not _is_number(first[0])


def _is_header(cells: list[str], following: list[str]) -> bool:
    numbers = [cell for cell in cells if _is_number(cell)]
    if not numbers or any(cell.lower() in ("label", "subject") for cell in cells):
        return True
    # pandas numbers the columns that have no name.
    counts_up = numbers == [str(column) for column in range(len(numbers))]
    return counts_up and (len(numbers) > 4 or any("." in cell for cell in following))


def _named_label(header: list[str]) -> int | None:
    names = LABEL_NAMES[:-1] if "x" in header else LABEL_NAMES  # Beside an x, y is a coordinate.
    return next((header.index(name) for name in names if name in header), None)


def _text_column(sample: list[list[str]], columns: list[int]) -> int | None:
    """The first or last column, if it is mostly words. A stray word is a fault, not a label."""
    for column in (columns[0], columns[-1]):
        if 2 * sum(not _is_number(cells[column]) for cells in sample) > len(sample):
            return column
    return None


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
    for line, cells in lines:
        if len(cells) != width:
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

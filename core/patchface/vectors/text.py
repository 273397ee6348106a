"""CSV and TSV files: one vector a line, perhaps with a header and a column of labels."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

import numpy as np

from patchface.vectors.table import LABEL_NAMES, Table, unreadable

DELIMITERS = "\t;, "  # A comma may be a decimal mark, and a space part of a name.
ROW_NAMES = ("", "unnamed: 0", "index", "id", "file", "filename", "path", "image")
HEAD = 200  # lines from which the layout is told
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
SWAP_MARKS = str.maketrans(",.", ".,")

Line = tuple[int, list[str]]


def read_text(path: Path, length: int | None, labelled: bool) -> Table:
    """A line that has one number more than `length`, or must be `labelled`, holds a label."""
    text = path.read_text(encoding="utf-8-sig").removeprefix("# ")  # NumPy marks its header so.
    lines = dropwhile(_is_title, _lines(text))
    head = list(islice(lines, HEAD))
    header = [cell.lstrip("# ").lower() for cell in head.pop(0)[1]] if _has_header(head) else []
    if not head:
        return Table([], None)
    width = len(header or head[0][1])
    sample = [_padded(line, width) for line in head]
    columns = [i for i in range(width) if not (header and header[i] in ROW_NAMES)]
    label = _label_column(header, sample, columns, labelled)
    if label is None and (labelled or len(columns) - 1 == length):
        label = _whole_number_column(sample, columns)
    columns = [column for column in columns if column != label]
    if label is not None and header:  # A further column without any number holds notes.
        columns = [i for i in columns if any(_is_number(cells[i]) for cells in sample)]
    decimal_comma = _has_decimal_commas([row[column] for row in sample for column in columns])

    rows, labels, numbers = [], [], []
    for line in chain(head, lines):
        cells = _padded(line, width)
        rows.append(np.array([_number(cells[i], decimal_comma, line[0], i) for i in columns]))
        labels.append("" if label is None else cells[label])
        numbers.append(line[0])
    headings = [header[column] for column in columns] if header else None
    return Table(rows, None if label is None else labels, numbers, headings)


def _lines(text: str) -> Iterator[Line]:
    """Split at the first of the delimiters that parts the last line. Empty lines are left out."""
    last = text.rstrip(DELIMITERS + "\n").rpartition("\n")[2]
    unquoted = re.sub(r'"[^"]*"', "", last)
    delimiter = next((each for each in DELIMITERS if each in unquoted), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _padded(line: Line, width: int) -> list[str]:
    number, cells = line
    if len(cells) > width:
        raise unreadable(
            f"Line {number} has {len(cells)} values, and the first line has {width}. "
            "Give every line the same columns, and remove any title."
        )
    return cells + [""] * (width - len(cells))


def _is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", "."))
    except ValueError:
        return False
    return True


def _is_title(line: Line) -> bool:
    return len(line[1]) == 1 and not _is_number(line[1][0])


def _has_header(head: list[Line]) -> bool:
    if not head:
        return False
    cells = head[0][1]
    numbers = [cell for cell in cells if _is_number(cell)]
    if not numbers or any(cell.lower() in ("label", "subject") for cell in cells):
        return True
    # pandas numbers the columns that have no name.
    counts_up = len(head) > 1 and numbers == [str(column) for column in range(len(numbers))]
    return counts_up and (len(numbers) > 4 or any("." in cell for cell in head[1][1]))


def _label_column(
    header: list[str], sample: list[list[str]], columns: list[int], labelled: bool
) -> int | None:
    """The one that is headed so, or else a first or last one that is mostly words or empty."""
    names = LABEL_NAMES[:-1] if "x" in header else LABEL_NAMES  # Beside an x, y is a coordinate.
    if name := next((name for name in names if name in header), None):
        return header.index(name)
    for column in columns[:1] + columns[-1:]:
        if 2 * sum(not _is_number(cells[column]) for cells in sample) > len(sample):
            return column
    return header.index("id") if labelled and "id" in header else None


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


def _has_decimal_commas(cells: list[str]) -> bool:
    commas = [cell for cell in cells if "," in cell and _is_number(cell)]
    if commas and all(map(GROUPED.fullmatch, commas)):
        raise unreadable(
            f"The comma in {commas[0]} may mark thousands or decimals. "
            "Write numbers with a decimal point, and without thousands separators."
        )
    return bool(commas)


def _number(cell: str, decimal_comma: bool, line: int, column: int) -> float:
    try:
        return float(cell.translate(SWAP_MARKS) if decimal_comma else cell)
    except ValueError:
        cause = f"{cell[:40]!r} is not a number" if cell else "a number is missing"
        raise unreadable(
            f"Line {line}, column {column + 1}: {cause}. Write numbers like "
            f"{'0,25' if decimal_comma else '0.25'}, and remove any row of units."
        ) from None

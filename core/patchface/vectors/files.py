"""Vector files and folders of them, checked row by row."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from patchface.errors import InputError
from patchface.names import Spellings, check_name, name_key
from patchface.samples import check_vector
from patchface.vectors.arrays import HOW_TO_SAVE, read_arrays
from patchface.vectors.headings import column_order
from patchface.vectors.table import Table, check_bytes, unreadable
from patchface.vectors.text import read_text
from patchface.vision.folders import SYSTEM_NAMES, scan_people

ARRAY_SUFFIXES = (".npy", ".npz")
TEXT_SUFFIXES = (".csv", ".tsv")
SUMMARIES = ("total", "totals", "grand total", "average")


@dataclass(frozen=True)
class Vectors:
    rows: np.ndarray  # (n, d) float32
    labels: list[str] | None  # In probes, some may be empty.
    headings: list[str] | None = None


def is_vector_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() in ARRAY_SUFFIXES + TEXT_SUFFIXES and not Path(path).is_dir()


def holds_vectors(path: str | Path) -> bool:
    """A vector file, or a folder of them. A spreadsheet beside people's photos does not count."""
    folder = Path(path)
    if not folder.is_dir():
        return is_vector_file(path)
    return any(_files_in(folder)) and not scan_people(folder)[0]


def read_vectors(
    path: str | Path,
    length: int | None = None,
    *,
    labelled: bool = False,
    headings: Sequence[str] | None = None,
) -> Vectors:
    """One file. Each vector must have `length` values, if given, and a label if `labelled`.

    Headed columns are put in the order of `headings`, which are the gallery's.
    """
    with _naming(path):
        return _checked(_read_table(Path(path), length, labelled), length, labelled, headings)


def read_vector_gallery(
    path: str | Path, headings: Sequence[str] | None = None
) -> dict[str, list[np.ndarray]]:
    """One labelled file, or a folder with a file or a subfolder of files for each person."""
    path = Path(path)
    in_folder = path.is_dir()
    people: dict[str, list[np.ndarray]] = {}
    spellings, length = Spellings(), None
    for file in _files_in(path) if in_folder else [path]:
        vectors = read_vectors(file, length, labelled=not in_folder, headings=headings)
        length, headings = vectors.rows.shape[1], headings or vectors.headings
        in_subfolder = in_folder and file.parent != path
        owner = file.relative_to(path).parts[0] if in_subfolder else file.stem
        labels = None if in_subfolder else vectors.labels
        with _naming(file):
            for index, row in enumerate(vectors.rows):
                name = check_name(labels[index] if labels else owner)
                people.setdefault(_person(name, spellings), []).append(row)
    with _naming(path):
        _check_lookalikes(people)
    return people


def gallery_headings(path: str | Path) -> list[str] | None:
    """What the features of `read_vector_gallery(path)` are called, if anything."""
    in_folder = Path(path).is_dir()
    for file in _files_in(Path(path)) if in_folder else [Path(path)]:
        is_text = file.suffix.lower() in TEXT_SUFFIXES
        if is_text and (headings := read_vectors(file, labelled=not in_folder).headings):
            return headings
    return None


@contextmanager
def _naming(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(error.code, f"{place}: {error.detail}") from error


def _person(name: str, spellings: Spellings) -> str:
    first = spellings.first(name)
    if first != name and len(first) == len(name) == 1:  # As in a set of handwritten letters.
        raise unreadable(f"The labels {first!r} and {name!r} would be one class. Rename one.")
    return first


def _check_lookalikes(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (first := seen.setdefault(_plain(name), name)) != name:
            raise unreadable(
                f"The labels {first!r} and {name!r} look like one. "
                "Spell them the same, or tell them further apart."
            )


def _plain(label: str) -> str:
    return name_key(unicodedata.normalize("NFKC", label)).rstrip(".:") or label


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted([*folder.glob("*"), *folder.glob("*/**/*")]):
        names = path.relative_to(folder).parts
        clutter = any(name.startswith(".") or name.lower() in SYSTEM_NAMES for name in names)
        if is_vector_file(path) and not clutter:
            yield path


def _read_table(path: Path, length: int | None, labelled: bool) -> Table:
    try:
        check_bytes(path.stat().st_size)
        if path.suffix.lower() in ARRAY_SUFFIXES:
            return read_arrays(path)
        return read_text(path, length, labelled)
    except OSError as error:
        raise unreadable(f"Cannot read it: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise unreadable("Its text is not UTF-8. Save it again as UTF-8.") from error
    except csv.Error as error:
        raise unreadable(f"It is not a CSV file: {error}.") from error


def _checked(
    table: Table, length: int | None, labelled: bool, expected: Sequence[str] | None
) -> Vectors:
    if len(table.rows) == 0:
        raise unreadable("It holds no vectors.")
    if labelled and table.labels is None:
        raise unreadable(f"It has no labels. {HOW_TO_SAVE} Or name a folder with a file a person.")
    given = table.labels or [""] * len(table.rows)
    counts = Counter(given)
    rows, labels = [], []
    for index, (row, label) in enumerate(zip(table.rows, given, strict=True)):
        place = f"Line {table.lines[index]}" if table.lines else f"Row {index + 1}"
        if labelled and not label:
            raise unreadable(f"{place} has no label. Give it one, or remove it.")
        with _naming(place):
            if counts[label] == 1 and _plain(label) in SUMMARIES:
                raise unreadable(f"The row {label!r} looks like a summary. Remove or rename it.")
            rows.append(check_vector(row, length))
            labels.append(label and check_name(label))
    vectors, headings = np.stack(rows), table.headings
    if headings:
        order = column_order(headings, expected)
        vectors, headings = vectors.take(order, axis=1), [headings[column] for column in order]
    return Vectors(vectors, labels if any(labels) else None, headings)

"""Vector files and folders of them, checked row by row."""

import csv
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from patchface.errors import InputError
from patchface.models.samples import check_vector
from patchface.vectors.arrays import HOW_TO_SAVE, read_arrays
from patchface.vectors.table import Table, check_bytes, unreadable
from patchface.vectors.text import read_text
from patchface.vision.folders import SYSTEM_NAMES, normalise_name, scan_people

ARRAY_SUFFIXES = (".npy", ".npz")
TEXT_SUFFIXES = (".csv", ".tsv")
SUMMARIES = ("total", "totals", "grand total", "average")


@dataclass(frozen=True)
class Vectors:
    rows: np.ndarray  # (n, d) float32
    labels: list[str] | None


def is_vector_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() in ARRAY_SUFFIXES + TEXT_SUFFIXES and not Path(path).is_dir()


def holds_vectors(path: str | Path) -> bool:
    """A vector file, or a folder of them. A spreadsheet beside people's photos does not count."""
    folder = Path(path)
    if not folder.is_dir():
        return is_vector_file(path)
    return any(_files_in(folder)) and not scan_people(folder)[0]


def read_vectors(path: str | Path, length: int | None = None, *, labelled: bool = False) -> Vectors:
    """One file. Each vector must have `length` values, if given, and a label if `labelled`."""
    path = Path(path)
    try:
        return _checked(_read_table(path, length, labelled), length, labelled)
    except InputError as error:
        raise type(error)(error.code, f"{path}: {error.detail}") from error


def read_vector_gallery(path: str | Path) -> dict[str, list[np.ndarray]]:
    """One labelled file, or a folder with a file or a subfolder of files for each person."""
    path = Path(path)
    in_folder = path.is_dir()
    people: dict[str, list[np.ndarray]] = {}
    length = None
    for file in _files_in(path) if in_folder else [path]:
        vectors = read_vectors(file, length, labelled=not in_folder)
        length = vectors.rows.shape[1]
        in_subfolder = in_folder and file.parent != path
        owner = normalise_name(file.relative_to(path).parts[0] if in_subfolder else file.stem)
        labels = None if in_subfolder else vectors.labels
        for index, row in enumerate(vectors.rows):
            people.setdefault(labels[index] if labels else owner, []).append(row)
    _check_names(path, people)
    return people


def _check_names(path: Path, people: dict[str, list[np.ndarray]]) -> None:
    """Refuse what would silently enrol one person twice, or a spreadsheet's last line."""
    spellings: dict[str, str] = {}
    for name, rows in people.items():
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        # The classes of single letters differ by case alone.
        if len(plain) > 1 and spellings.setdefault(plain, name) != name:
            raise unreadable(
                f"{path}: the labels {spellings[plain]!r} and {name!r} look like one. "
                "Spell them the same, or tell them further apart."
            )
        if plain in SUMMARIES and len(rows) == 1:
            raise unreadable(f"{path}: the row {name!r} looks like a summary. Remove or rename it.")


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


def _checked(table: Table, length: int | None, labelled: bool) -> Vectors:
    if len(table.rows) == 0:
        raise unreadable("It holds no vectors.")
    if labelled and table.labels is None:
        raise unreadable(f"It has no labels. {HOW_TO_SAVE} Or name a folder with a file a person.")
    labels = table.labels and [normalise_name(label) for label in table.labels]
    rows = []
    for index, row in enumerate(table.rows):
        place = f"Line {table.lines[index]}" if table.lines else f"Row {index + 1}"
        try:
            rows.append(check_vector(row, length))
        except InputError as error:
            raise type(error)(error.code, f"{place}: {error.detail}") from error
        if labels and not labels[index]:
            raise unreadable(f"{place} has no label. Give it one, or remove it.")
    return Vectors(np.stack(rows), labels)

"""A folder of people as its owner keeps it: one subfolder a person, with clutter."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from patchface.errors import InputError
from patchface.vision.decode import looks_like_image

SYSTEM_NAMES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin"}


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


def normalise_name(text: str) -> str:
    """One spelling for names that look alike: composed accents and single inner spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def scan_people(folder: Path) -> tuple[dict[str, list[Path]], list[Skipped]]:
    """Each person's images, in natural order, and everything that was left out, with why.

    Images are told by their content, at any depth below a person's folder. Folders whose names
    normalise alike are one person.
    """
    folder = Path(folder)
    try:
        entries = _listing(folder)
    except OSError as error:
        raise InputError(
            "folder_unreadable",
            f"Cannot read the folder {folder}: {error.strerror}. "
            "Name a folder that has one subfolder of images a person.",
        ) from error
    people: dict[str, list[Path]] = {}
    skipped: list[Skipped] = []
    for entry in entries:
        if reason := _clutter(entry) or _not_a_person(entry):
            skipped.append(Skipped(entry, reason))
            continue
        found = list(_walk(entry, {folder.resolve()}))
        skipped += [item for item in found if isinstance(item, Skipped)]
        if images := [item for item in found if isinstance(item, Path)]:
            people.setdefault(normalise_name(entry.name), []).extend(images)
        else:
            skipped.append(Skipped(entry, "holds no images"))
    return people, skipped


def _walk(path: Path, seen: set[Path]) -> Iterator[Path | Skipped]:
    try:
        if reason := _clutter(path):
            yield Skipped(path, reason)
        elif not path.is_dir():
            yield Skipped(path, reason) if (reason := _not_an_image(path)) else path
        elif path.resolve() in seen:
            yield Skipped(path, "a link to a folder that was already read")
        else:
            seen.add(path.resolve())
            for entry in _listing(path):
                yield from _walk(entry, seen)
    except OSError as error:
        yield Skipped(path, f"cannot be read: {error.strerror}")


def _listing(folder: Path) -> list[Path]:
    """2.jpg before 10.jpg, whatever order the file system has."""

    def natural(path: Path) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]+)", path.name)
        return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], path.name

    return sorted(folder.iterdir(), key=natural)


def _clutter(path: Path) -> str | None:
    if path.name.startswith("."):
        return "hidden"
    return "made by the operating system" if path.name.lower() in SYSTEM_NAMES else None


def _not_a_person(path: Path) -> str | None:
    if not path.is_dir():
        return "not in a person's subfolder"
    if not normalise_name(path.name):
        return "its name is blank"
    if os.fsencode(path.name).decode(errors="replace") != path.name:
        return "its name is not UTF-8 text; rename it"
    return None


def _not_an_image(path: Path) -> str | None:
    if not path.is_file():
        return "a broken link, or not a regular file"
    with path.open("rb") as file:
        start = file.read(32)
    if not start:
        return "empty"
    return None if looks_like_image(start) else "not an image in a supported format"

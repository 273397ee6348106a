"""A folder of people as its owner keeps it: one subfolder a person, with clutter."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from patchface.errors import InputError
from patchface.names import Spellings, check_name, normalise_name
from patchface.vision.formats import looks_like_image

SYSTEM_NAMES = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin"}
# A file that is named like a photo and cannot be read is a loss, not clutter.
PHOTO_NAME = re.compile(
    r".*\.(jpe?g|jfif|mpo|png|webp|hei[cf]|avif|gif|bmp|tiff?|p[bgpn]m|jxl|jp2|dng|cr[23]|nef|arw)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str
    failed: bool = False  # It may hold somebody's photos, unlike mere clutter.


def scan_people(folder: Path) -> tuple[dict[str, list[Path]], list[Skipped]]:
    """Each person's images, in natural order, and everything that was left out, with why.

    Images are told by their content, at any depth below a person's folder. Folders whose names
    differ only by case, spacing or invisible characters are one person, spelled as the first.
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
    spellings = Spellings()
    for entry in entries:
        if skip := _clutter(entry) or _not_a_person(entry):
            skipped.append(skip)
            continue
        found = list(_walk(entry, {folder.resolve()}))
        skipped += [item for item in found if isinstance(item, Skipped)]
        if images := [item for item in found if isinstance(item, Path)]:
            people.setdefault(spellings.first(normalise_name(entry.name)), []).extend(images)
        else:
            skipped.append(Skipped(entry, "holds no images"))
    return people, skipped


def _walk(path: Path, seen: set[Path]) -> Iterator[Path | Skipped]:
    try:
        if skip := _clutter(path):
            yield skip
        elif not path.is_dir():
            yield _not_an_image(path) or path
        elif path.resolve() in seen:
            yield Skipped(path, "a link to a folder that was already read")
        else:
            seen.add(path.resolve())
            for entry in _listing(path):
                yield from _walk(entry, seen)
    except OSError as error:
        yield Skipped(path, f"cannot be read: {error.strerror}", failed=True)


def _listing(folder: Path) -> list[Path]:
    """2.jpg before 10.jpg, whatever order the file system has."""

    def natural(path: Path) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]+)", path.name)
        return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], path.name

    return sorted(folder.iterdir(), key=natural)


def _clutter(path: Path) -> Skipped | None:
    if path.name.startswith(".") and path.suffix == ".icloud":
        return Skipped(path, "not downloaded from iCloud yet", failed=True)
    if path.name.startswith("."):
        return Skipped(path, "hidden")
    if path.name.lower() in SYSTEM_NAMES:
        return Skipped(path, "made by the operating system")
    return None


def _not_a_person(path: Path) -> Skipped | None:
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises when access is denied)
        return Skipped(path, "a broken link, or out of reach", failed=True)
    if not path.is_dir():
        return Skipped(path, "not in a person's subfolder")
    try:
        check_name(path.name)
    except InputError as error:
        return Skipped(path, f"{error} Rename it.", failed=True)
    return None


def _not_an_image(path: Path) -> Skipped | None:
    if not path.is_file():
        return Skipped(path, "a broken link, or not a regular file", failed=True)
    with path.open("rb") as file:
        start = file.read(32)
    if looks_like_image(start):
        return None
    reason = "not an image in a supported format" if start else "empty"
    return Skipped(path, reason, failed=PHOTO_NAME.fullmatch(path.name) is not None)

"""A folder of people, or a file of labelled vectors, as samples that can be named in a message."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from patchface.errors import InputError
from patchface.names import name_key
from patchface.samples import InputKind
from patchface.vectors import holds_vectors, read_vector_gallery
from patchface.vision.faces import FaceChoice
from patchface.vision.folders import scan_people
from patchface_service.cli.output import warn
from patchface_service.client.bodies import read_file


@dataclass(frozen=True, eq=False)
class Item:
    subject: str
    label: str
    content: Path | np.ndarray

    def sha256(self) -> str:
        """As the server lists it."""
        data = read_file(self.content) if isinstance(self.content, Path) else self.content.tobytes()
        return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class LeftOut:
    """Something that was not used. It `failed` if it may be somebody's photo, and not clutter."""

    file: str
    reason: str
    failed: bool


@dataclass(frozen=True)
class Choices:
    """How photos are to be taken."""

    face: FaceChoice
    force: bool


@dataclass
class Source:
    people: dict[str, list[Item]]
    is_vectors: bool = False
    left_out: list[LeftOut] = field(default_factory=list)
    incomplete: set[str] = field(default_factory=set)  # name keys of people with a failed file
    warnings: list[dict[str, str]] = field(default_factory=list)  # on files that were used

    @property
    def items(self) -> list[Item]:
        return [item for own in self.people.values() for item in own]

    def checked_input(self, input: InputKind | None) -> InputKind | None:
        """`input`, if it suits these samples. Without one, only vectors tell what they are."""
        if input and (input == "vector") != self.is_vectors:
            held = "vectors" if self.is_vectors else "images"
            raise InputError("wrong_input", f"These are {held}, but the input is set to {input}.")
        return "vector" if self.is_vectors else input

    def fail(self, item: Item, reason: object) -> None:
        # The server's message starts with the file's name, which the label already gives.
        reason = str(reason).removeprefix(f"{Path(item.label).name}: ")
        reason = reason.replace("set `force`", "pass --force-photos")
        self.left_out.append(LeftOut(item.label, reason, failed=True))
        self.incomplete.add(name_key(item.subject))

    def note(self, item: Item, code: str, detail: str) -> None:
        self.warnings.append({"file": item.label, "code": code, "detail": detail})

    def warn_of_left_out(self) -> None:
        for warning in self.warnings:
            warn(f"Check {warning['file']}: {warning['detail']}")
        for entry in self.left_out:
            warn(f"Skipped {entry.file}: {entry.reason}")


def read_source(path: Path) -> Source:
    source = _read_vectors(path) if holds_vectors(path) else _read_images(path)
    if not source.people:
        source.warn_of_left_out()
        raise InputError(
            "no_images",
            f"{path} holds no people. It needs one subfolder of images a person, "
            f"such as {path / 'Ada' / '1.jpg'}.",
        )
    return source


def _read_vectors(path: Path) -> Source:
    people = {
        name: [Item(name, f"vector {n} of {name}", row) for n, row in enumerate(rows, start=1)]
        for name, rows in read_vector_gallery(path).items()
    }
    return Source(people, is_vectors=True)


def _read_images(folder: Path) -> Source:
    people, skipped = scan_people(folder)
    failed = [entry.path.relative_to(folder) for entry in skipped if entry.failed]
    return Source(
        {name: [Item(name, str(path), path) for path in paths] for name, paths in people.items()},
        left_out=[LeftOut(str(entry.path), entry.reason, entry.failed) for entry in skipped],
        incomplete={name_key(path.parts[0]) for path in failed},
    )

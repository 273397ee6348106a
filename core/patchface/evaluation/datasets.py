"""The public sets, as their owners distribute them, and users' own folders and feature files."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from patchface.errors import InputError
from patchface.evaluation.edits import Centre
from patchface.evaluation.items import Item, seeded
from patchface.names import Spellings
from patchface.vectors import gallery_headings, holds_vectors, read_vector_gallery
from patchface.vision.folders import scan_people

People = dict[str, list[Item]]

LFW_PHOTOS = 10
LFW_STRANGERS = 600
AR_CORRUPT = "w-027-14"


@dataclass(frozen=True)
class DataSet:
    people: People
    strangers: People = field(default_factory=dict)
    probes: People | None = None  # where the owners fix the split, `people` is the gallery
    tuning: frozenset[str] = frozenset()  # the people and strangers whom settings are chosen on
    skipped: Mapping[str, str] = field(default_factory=dict)  # file: why

    def for_validation(self) -> Self:
        """Only what settings may be chosen on: the first third, or the training set."""
        if self.probes is not None:
            return replace(self, probes=None)
        return replace(
            self,
            people={name: items for name, items in self.people.items() if name in self.tuning},
            strangers={name: own for name, own in self.strangers.items() if name in self.tuning},
        )

    def with_strangers(self, count: int) -> Self:
        """The last `count` people by name become the strangers."""
        names = list(self.people)
        if len(names) <= count:
            raise InputError(
                "too_few_people", f"The protocol needs over {count} people; there are {len(names)}."
            )
        return replace(
            self,
            people={name: self.people[name] for name in names[:-count]},
            strangers={name: self.people[name] for name in names[-count:]},
            tuning=self.tuning | first_third(names[-count:]),
        )


def first_third(names: Iterable[str]) -> frozenset[str]:
    ordered = sorted(names)
    return frozenset(ordered[: round(len(ordered) / 3)])


def load_yaleb(data: Path) -> DataSet:
    """The pattern leaves out the ambient shots, and the files that the owners marked bad."""
    pattern = r"(yaleB\d\d)/\1_P00A[+-]\d{3}E[+-]\d\d\.(pgm|png)"
    people = find_people(
        set_folder(data, "yaleb", "CroppedYale"), pattern, "yaleB01/yaleB01_P00A+000E+00.pgm"
    )
    return DataSet(people, tuning=first_third(people))


def load_ar(data: Path) -> DataSet:
    pattern = rf"(?:.*/)?(?!{AR_CORRUPT})([mw]-\d{{3}})-\d\d\.(bmp|pgm|png)"
    found = find_people(set_folder(data, "ar"), pattern, "M-001-01.bmp")
    people = _by_person(
        replace(item, person=item.person.lower(), name=item.name.lower())
        for items in found.values()
        for item in items
    )
    return DataSet(people, tuning=first_third(people))


def load_orl(data: Path) -> DataSet:
    folder = set_folder(data, "orl", "att_faces", "orl_faces")
    people = find_people(folder, r"(s\d+)/\d+\.(pgm|png)", "s1/1.pgm")
    return DataSet(people, tuning=frozenset(people))


def load_lfw(data: Path) -> DataSet:
    """Strangers come from a folder `lfw_strangers` beside the set, or else from its others."""
    folder = set_folder(data, "lfw")
    people, others = _lfw_people(folder)
    if (folder.parent / "lfw_strangers").is_dir():
        others = _find_lfw(folder.parent / "lfw_strangers")
    chosen = seeded("strangers").permutation(sorted(others.keys() - people))[:LFW_STRANGERS]
    strangers = {name: others[name][:1] for name in sorted(map(str, chosen))}
    return DataSet(people, strangers, tuning=first_third(people) | first_third(strangers))


def load_lfwa(data: Path) -> DataSet:
    whole, _ = _lfw_people(set_folder(data, "lfwa", "lfw2"))
    people = {name: [item.edited(Centre(121)) for item in items] for name, items in whole.items()}
    return DataSet(people, tuning=first_third(people))


def load_usps(data: Path) -> DataSet:
    gallery, probes = (_usps_part(set_folder(data, "usps"), part) for part in ("train", "test"))
    return DataSet(gallery, probes=probes)


def load_own(data: Path, probes: Path | None = None, strangers: Path | None = None) -> DataSet:
    """Each argument is a folder with one subfolder a person, or a file of labelled vectors."""
    skipped: dict[str, str] = {}
    spellings = Spellings()
    headings = gallery_headings(data) if holds_vectors(data) else None

    def read(path: Path) -> People:
        if holds_vectors(path):
            return _read_vectors(path, headings, spellings)
        files, left_out = scan_people(path)
        skipped.update((str(entry.path), entry.reason) for entry in left_out)
        return _by_person(
            Item(spellings.first(name), str(file), file) for name in files for file in files[name]
        )

    people = read(data)
    unknown = read(strangers) if strangers else {}
    if both := sorted(unknown.keys() & people):
        raise InputError(
            "stranger_enrolled", f"{both[0]!r} is among both the people and the strangers."
        )
    given = read(probes) if probes else None
    if given is not None:
        unknown |= {name: given.pop(name) for name in list(given) if name not in people}
    return DataSet(people, unknown, given, first_third(people) | first_third(unknown), skipped)


def _read_vectors(path: Path, headings: list[str] | None, spellings: Spellings) -> People:
    return _by_person(
        Item(spellings.first(label), f"{path}/{row}", vector)
        for label, vectors in read_vector_gallery(path, headings).items()
        for row, vector in enumerate(vectors)
    )


def set_folder(data: Path, *names: str) -> Path:
    """`data` is the set's own folder, or holds it under one of these names."""
    return next((data / name for name in names if (data / name).is_dir()), data)


def find_people(folder: Path, pattern: str, example: str) -> People:
    """The files whose path in `folder` matches, by the person in the pattern's first group."""
    matches = (
        (re.fullmatch(pattern, path.relative_to(folder).as_posix(), re.IGNORECASE), path)
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")])
    )
    people = _by_person(Item(match[1], match[0], path) for match, path in matches if match)
    if not people:
        raise InputError(
            "data_missing",
            f"{folder} does not hold the data set: it has no file such as {example}. "
            "docs/evaluation.md says where to get each set.",
        )
    return people


def _find_lfw(folder: Path) -> People:
    people = find_people(folder, r"(.+)/\1_\d{4}\.jpg", "Abdullah_Gul/Abdullah_Gul_0001.jpg")
    return {name: [replace(item, central=True) for item in own] for name, own in people.items()}


def _lfw_people(folder: Path) -> tuple[People, People]:
    """The first ten photos of those who have as many, and everybody else."""
    everybody = _find_lfw(folder)
    people = {name: own[:LFW_PHOTOS] for name, own in everybody.items() if len(own) >= LFW_PHOTOS}
    return people, {name: own for name, own in everybody.items() if name not in people}


def _usps_part(folder: Path, part: str) -> People:
    if (folder / "usps.npz").is_file():
        with np.load(folder / "usps.npz") as arrays:
            labels, images = arrays[f"{part}_labels"], arrays[f"{part}_images"]
    elif text := sorted(folder.glob(f"zip.{part}*")):
        rows = np.loadtxt(text[0])
        labels, images = rows[:, 0], (rows[:, 1:] + 1) / 2
    else:
        raise InputError("data_missing", f"{folder} holds neither zip.{part}.gz nor usps.npz.")
    pixels = np.rint(255 * images).astype(np.uint8).reshape(-1, 16, 16)
    return _by_person(
        Item(str(int(label)), f"{part}-{row}", image)
        for row, (label, image) in enumerate(zip(labels, pixels, strict=True))
    )


def _by_person(items: Iterable[Item]) -> People:
    people: People = {}
    for item in items:
        people.setdefault(item.person, []).append(item)
    return dict(sorted(people.items()))

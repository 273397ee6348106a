"""Who is enrolled and who is asked about, in a protocol."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from patchface.errors import InputError
from patchface.evaluation import datasets
from patchface.evaluation.datasets import DataSet, People
from patchface.evaluation.items import Edit, Item, seeded
from patchface.samples import InputKind
from patchface.vectors import holds_vectors

Box = tuple[float, float, float, float]  # x, y, width, height, in fractions of the face
SECOND_NAME = "/again"


@dataclass(frozen=True)
class Condition:
    """One probe set of a protocol. Its strangers are picked and covered like its known faces."""

    files: str = ".*"  # a pattern for their names, less the extension
    cover: Edit | None = None
    disguise: tuple[Box, Box] | None = None  # where the face is hidden, and where it shows

    def of(self, items: list[Item]) -> list[Item]:
        matching = [item for item in items if re.fullmatch(self.files, Path(item.name).stem, re.S)]
        return _covered(matching, self.cover)


@dataclass(frozen=True)
class ProbeSet:
    known: list[Item]
    strangers: list[Item]


@dataclass(frozen=True)
class Trial:
    """One gallery, trained once, and every probe set that is put to it."""

    seed: int
    gallery: People
    probes: dict[str, ProbeSet]


@dataclass(frozen=True)
class Protocol:
    name: str
    load: Callable[[Path], DataSet]
    enrol: int | str | None = None  # so many at random, the files of this pattern, or else half
    conditions: Mapping[str, Condition] = field(default_factory=lambda: {"all": Condition()})
    probes_each: int | None = None  # of the images that are not enrolled; all by default
    input: InputKind = "crop"
    people: int | None = None  # galleries of so many random people
    draws: int = 1  # such galleries for each seed
    trained_on: int | None = None  # so many people are trained on, and the rest enrolled after
    gallery_cover: Edit | None = None
    max_probes: int | None = None  # a random subset of each set's known faces, and of its strangers

    unknown_share: float = 0  # of the people, drawn at random, who are strangers
    two_names: bool = False  # The first person's images are enrolled half under another name.
    claims: bool = False  # Each probe is verified: as its own person, or a stranger as anybody.

    def trials(self, data: DataSet, seed: int) -> Iterator[Trial]:
        for draw in range(self.draws):
            names, strangers = list(data.people), list(data.strangers.values())
            drawn = [names[index] for index in seeded(seed, draw).permutation(len(names))]
            if unknown := round(self.unknown_share * len(drawn)):
                strangers += [self._split(data, name, seed)[1] for name in drawn[-unknown:]]
                names = drawn = drawn[:-unknown]
            if self.people or self.trained_on:
                names = drawn[: self.people]
            splits = {name: self._split(data, name, seed) for name in names}
            gallery = {name: _covered(own, self.gallery_cover) for name, (own, _) in splits.items()}
            if self.two_names:
                own = gallery[names[0]]
                gallery |= {names[0]: own[::2], names[0] + SECOND_NAME: own[1::2]}
            known = [item for _, rest in splits.values() for item in rest]
            others = [item for items in strangers for item in items]
            probes = {
                name: ProbeSet(self.pick(known, condition), self.pick(others, condition))
                for name, condition in self.conditions.items()
            }
            yield Trial(seed, gallery, probes)

    def only(self, names: list[str]) -> "Protocol":
        """With just these probe sets."""
        if unknown := [name for name in names if name not in self.conditions]:
            raise InputError(
                "unknown_probe_set",
                f"{self.name} has no probe set {unknown[0]!r}, only: {', '.join(self.conditions)}.",
            )
        return replace(self, conditions={name: self.conditions[name] for name in names})

    def _split(self, data: DataSet, person: str, seed: int) -> tuple[list[Item], list[Item]]:
        items = data.people[person]
        if isinstance(self.enrol, str):
            enrolled = Condition(self.enrol).of(items)
            return enrolled, [item for item in items if item not in enrolled]
        if data.probes is not None and self.enrol is None:
            return items, data.probes.get(person, [])[: self.probes_each]
        shuffled = [items[index] for index in seeded(seed, person).permutation(len(items))]
        count = self.enrol or (len(items) + 1) // 2
        rest = shuffled[count:] if data.probes is None else data.probes.get(person, [])
        return shuffled[:count], rest[: self.probes_each]

    def pick(self, items: list[Item], condition: Condition) -> list[Item]:
        items = condition.of(items)
        if self.max_probes:
            # By each item's own lot, so that the seeds' subsets overlap as far as they can.
            lots = sorted(items, key=lambda item: item.chance().random())
            items = lots[: self.max_probes]
        return items


def _covered(items: list[Item], cover: Edit | None) -> list[Item]:
    return [item.edited(cover) for item in items] if cover else items


def own_protocol(
    data: Path, input: InputKind, probes: Path | None = None, strangers: Path | None = None
) -> Protocol:
    """A user's folder of people, or file of labelled vectors: half enrolled, unless `probes`."""
    load = partial(datasets.load_own, probes=probes, strangers=strangers)
    return Protocol(data.resolve().name, load, input="vector" if holds_vectors(data) else input)

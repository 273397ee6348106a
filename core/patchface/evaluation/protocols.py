"""Who is enrolled and who is asked about, in each benchmark protocol."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from patchface.errors import InputError
from patchface.evaluation import datasets
from patchface.evaluation.datasets import DataSet, People
from patchface.evaluation.items import Band, Edit, Item, NoiseBlocks, seeded
from patchface.samples import InputKind
from patchface.vectors import holds_vectors

Box = tuple[float, float, float, float]  # x, y, width, height, in fractions of the face


@dataclass(frozen=True)
class Condition:
    """One probe set of a protocol. Its strangers are picked and covered like its known faces."""

    shots: tuple[int, ...] | None = None  # AR's image numbers
    cover: Edit | None = None
    disguise: tuple[Box, Box] | None = None  # where the face is hidden, and where it shows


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
    enrol: int | tuple[int, ...] | None = None  # so many at random, these AR shots, or else half
    conditions: Mapping[str, Condition] = field(default_factory=lambda: {"all": Condition()})
    probes_each: int | None = None  # of the images that are not enrolled; all by default
    input: InputKind = "crop"
    centre: tuple[int, int] | None = None  # of every photo, if its labelled face is not the largest
    people: int | None = None  # galleries of so many random people
    draws: int = 1  # such galleries for each seed
    trained_on: int | None = None  # so many people are trained on, and the rest enrolled after
    gallery_cover: Edit | None = None
    max_probes: int | None = None  # a random subset of each set's known faces, and of its strangers

    def trials(self, data: DataSet, seed: int) -> Iterator[Trial]:
        for draw in range(self.draws):
            names = list(data.people)
            order = seeded(seed, draw).permutation(len(names))
            if self.people or self.trained_on:
                names = [names[index] for index in order[: self.people]]
            splits = {name: self._split(data, name, seed) for name in names}
            known = [item for _, rest in splits.values() for item in rest]
            strangers = [item for items in data.strangers.values() for item in items]
            yield Trial(
                seed,
                {name: _covered(own, self.gallery_cover) for name, (own, _) in splits.items()},
                {
                    name: ProbeSet(self._pick(known, condition), self._pick(strangers, condition))
                    for name, condition in self.conditions.items()
                },
            )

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
        if isinstance(self.enrol, tuple):
            enrolled = [item for item in items if _shot(item) in self.enrol]
            return enrolled, [item for item in items if item not in enrolled]
        if data.probes is not None and self.enrol is None:
            return items, data.probes.get(person, [])[: self.probes_each]
        shuffled = [items[index] for index in seeded(seed, person).permutation(len(items))]
        count = self.enrol or (len(items) + 1) // 2
        rest = shuffled[count:] if data.probes is None else data.probes.get(person, [])
        return shuffled[:count], rest[: self.probes_each]

    def _pick(self, items: list[Item], condition: Condition) -> list[Item]:
        if condition.shots:
            items = [item for item in items if _shot(item) in condition.shots]
        if self.max_probes:
            # By each item's own lot, so that the seeds' subsets overlap as far as they can.
            lots = sorted(items, key=lambda item: item.chance().random())
            items = lots[: self.max_probes]
        return _covered(items, condition.cover)


def _covered(items: list[Item], cover: Edit | None) -> list[Item]:
    return [item.edited(cover) for item in items] if cover else items


def _shot(item: Item) -> int:
    return int(Path(item.name).stem[-2:])


def _shots(*spans: tuple[int, int]) -> tuple[int, ...]:
    return tuple(shot for first, last in spans for shot in range(first, last + 1))


def _open_set(load: Callable[[Path], DataSet], strangers: int) -> Callable[[Path], DataSet]:
    return lambda data: load(data).with_strangers(strangers)


AR_EYES: Box = (0.1, 0.28, 0.8, 0.2)
AR_MOUTH: Box = (0.25, 0.65, 0.5, 0.2)
BANDS = {"mouth": Band(128, 190), "eyes": Band(98, 128)}
BLOCK_SIDES = (20, 40, 60, 80, 100, 120)

_CLEAN = {"clean": Condition()}
_BLOCKS = _CLEAN | {str(side): Condition(cover=NoiseBlocks(side)) for side in BLOCK_SIDES}
_COVERED = _CLEAN | {name: Condition(cover=band) for name, band in BANDS.items()}
_DISGUISES = {
    "expressions": Condition(_shots((2, 4), (15, 17))),
    "sunglasses": Condition(_shots((8, 10), (21, 23)), disguise=(AR_EYES, AR_MOUTH)),
    "scarves": Condition(_shots((11, 13), (24, 26)), disguise=(AR_MOUTH, AR_EYES)),
}
_lfw = partial(Protocol, load=datasets.load_lfw, enrol=5, input="photo", centre=(125, 125))

PROTOCOLS = {
    protocol.name: protocol
    for protocol in [
        Protocol("yaleb-30", datasets.load_yaleb, 30, probes_each=30),
        Protocol("yaleb-blocks", datasets.load_yaleb, 30, _BLOCKS, probes_each=30),
        Protocol("yaleb-20", datasets.load_yaleb, 20),
        Protocol("ar-disguise", datasets.load_ar, (1, 5, 6, 7, 14, 18, 19, 20), _DISGUISES),
        Protocol("ar-13", datasets.load_ar, 13),
        Protocol(
            "ar-visits", datasets.load_ar, _shots((1, 7)), {"all": Condition(_shots((14, 20)))}
        ),
        Protocol("ar-single", datasets.load_ar, (1,)),
        Protocol(
            "ar-open",
            _open_set(datasets.load_ar, 30),
            _shots((1, 7)),
            {"all": Condition(_shots((14, 26)))},
        ),
        *(Protocol(f"lfwa-{count}", datasets.load_lfwa, count) for count in (2, 3, 4, 5)),
        Protocol("lfwa-5-2", datasets.load_lfwa, 5, probes_each=2),
        Protocol("usps", datasets.load_usps),
        Protocol("orl-5", datasets.load_orl, 5),
        Protocol("orl-open", _open_set(datasets.load_orl, 10), 5),
        _lfw("lfw-5"),
        _lfw("lfw-covered", conditions=_COVERED),
        *(
            _lfw(f"lfw-gallery-{people}", conditions=_COVERED, people=people, draws=draws)
            for people, draws in [(1, 6), (3, 4), (10, 2)]
        ),
        *(
            _lfw(
                f"lfw-enrol-{name}", conditions=_CLEAN | {name: _COVERED[name]}, gallery_cover=band
            )
            for name, band in BANDS.items()
        ),
        _lfw("lfw-grown", trained_on=3),
    ]
}


def find_protocol(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(
            "unknown_protocol",
            f"There is no protocol {name!r}. Use one of: {', '.join(PROTOCOLS)}.",
        )
    return PROTOCOLS[name]


def own_protocol(
    data: Path, input: InputKind, probes: Path | None = None, strangers: Path | None = None
) -> Protocol:
    """A user's folder of people, or file of labelled vectors: half enrolled, unless `probes`."""
    load = partial(datasets.load_own, probes=probes, strangers=strangers)
    return Protocol(data.resolve().name, load, input="vector" if holds_vectors(data) else input)

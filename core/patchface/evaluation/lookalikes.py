"""Protocols in which one person is enrolled only in some state, and strangers come in it too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from patchface.evaluation.datasets import DataSet, load_lfw
from patchface.evaluation.items import Edit, Item, seeded
from patchface.evaluation.protocols import Condition, ProbeSet, Protocol, Trial
from patchface.samples import InputKind


@dataclass(frozen=True)
class Lookalikes(Protocol):
    """The known probes are that one person's, who is enrolled with one, two or three photos."""

    enrol: int | str | None = 4
    input: InputKind = "photo"
    people: int | None = 12
    draws: int = 3
    state: Edit | None = None
    shots: tuple[str, str] = (".*", ".*")  # the files in that state: to enrol, and to ask about

    def trials(self, data: DataSet, seed: int) -> Iterator[Trial]:
        to_enrol, to_ask = (Condition(pattern, self.state) for pattern in self.shots)
        for draw, usual in enumerate(super().trials(data, seed)):
            others = {
                name: items
                for name, items in (data.people | data.strangers).items()
                if name not in usual.gallery and to_ask.of(items)
            }
            able = [name for name, items in others.items() if len(to_ask.of(items)) > 1]
            name = able[seeded(seed, draw, "state").integers(len(able))]
            own = others.pop(name)
            enrolled = to_enrol.of(own)[:-1] if to_enrol == to_ask else to_enrol.of(own)
            enrolled = enrolled[: 1 + (seed + draw) % 3]
            known = [item for item in to_ask.of(own) if item not in enrolled]
            strangers: list[Item] = [item for items in others.values() for item in items]
            probes = ProbeSet(known, self.pick(strangers, to_ask))
            yield Trial(seed, usual.gallery | {name: enrolled}, {"all": probes})


def beside_lfw(load: Callable[[Path], DataSet]) -> Callable[[Path], DataSet]:
    """LFW's people, with another set's as the strangers."""

    def both(data: Path) -> DataSet:
        lfw, other = load_lfw(data), load(data)
        famous = {name.replace("_", "") for name in lfw.people}  # MFR2 has a few of them too.
        strangers = {name: items for name, items in other.people.items() if name not in famous}
        return replace(lfw, strangers=strangers, tuning=lfw.tuning | other.tuning)

    return both

"""A served gallery's names. A change costs no more among many people than among few."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

from patchface.names import name_key, normalise_name
from patchface_service.galleries.people import spelling_of

Value = TypeVar("Value")
MOST_RECENT = 512  # changes that are kept apart, before they are folded into the rest


@dataclass(frozen=True, eq=False)
class Directory(Mapping[str, str]):
    """Names by id. Never changed: the next one shares all but its recent changes with this one."""

    # An empty value stands for somebody who has gone.
    _names: ChainMap[str, str] = field(default_factory=lambda: ChainMap({}, {}))
    _ids_by_key: ChainMap[str, tuple[str, ...]] = field(default_factory=lambda: ChainMap({}, {}))

    def changed(self, people: Iterable[tuple[str, str | None]]) -> Self:
        """From ids with today's names. A person without a name has gone."""
        names, ids = self._names.copy(), self._ids_by_key.copy()
        for id, name in people:
            if former := names.get(id):
                key = name_key(former)
                ids[key] = tuple(other for other in ids[key] if other != id)
            if name:
                key = name_key(name)
                ids[key] = (*ids.get(key, ()), id)
            names[id] = name or ""
        return type(self)(_folded(names), _folded(ids))

    def id_of(self, name: str) -> str | None:
        alike = {normalise_name(self[id]): id for id in self._ids_by_key.get(name_key(name), ())}
        spelling = spelling_of(name, alike)
        return None if spelling is None else alike[spelling]

    def __getitem__(self, id: str) -> str:
        if name := self._names[id]:
            return name
        raise KeyError(id)

    def __iter__(self) -> Iterator[str]:
        return (id for id, name in self._names.items() if name)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _folded(layers: ChainMap[str, Value]) -> ChainMap[str, Value]:
    recent, settled = layers.maps
    if len(recent) <= MOST_RECENT:
        return layers
    return ChainMap({}, {key: value for key, value in {**settled, **recent}.items() if value})

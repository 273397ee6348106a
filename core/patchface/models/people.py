"""A gallery's people as an engine gets them. Samples are read and checked only when they are used,
so a gallery need not fit in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from patchface.samples import InputKind, Sample, check_samples

Views = Mapping[str, Iterable[bytes]]  # for each subject, what `ensemble.views.views_of` made


@dataclass(frozen=True, slots=True)
class Person(Sequence[Sample]):
    name: str
    source: Sequence[Sample]
    rows: Sequence[int]  # which of the source's samples count
    input: InputKind
    vector_length: int | None
    views: Views | None

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, rows=self.rows[index])
        return self._checked([self.source[self.rows[index]]])[0]

    def __iter__(self) -> Iterator[Sample]:
        samples = list(self.source)
        return iter(self._checked([samples[row] for row in self.rows]))

    def only(self, rows: Sequence[int]) -> Self:
        return self if len(rows) == len(self) else replace(self, rows=[self.rows[i] for i in rows])

    def known_views(self) -> Iterable[bytes]:
        return () if self.views is None else self.views.get(self.name, ())

    def _checked(self, samples: list[Sample]) -> list[Sample]:
        return check_samples(samples, self.input, self.vector_length)


def people_of(
    gallery: Mapping[str, Sequence[Sample]],
    input: InputKind,
    vector_length: int | None,
    views: Views | None,
) -> list[Person]:
    """Those who have samples."""
    return [
        Person(name, samples, range(count), input, vector_length, views)
        for name, samples in gallery.items()
        if (count := len(samples))
    ]

"""A gallery as training reads it: from the database, one person at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from patchface.samples import Sample
from patchface.vision import Vision
from patchface.vision.align import FACE_SIZE
from patchface_service.galleries.samples import load_samples
from patchface_service.galleries.signatures import load_views
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow

# A training reads some samples three times. The first that it reads are the likeliest.
MOST_KEPT = 2048


class Stream:
    """Noise stands in for a sample that is damaged, or has been erased since it was listed.

    The person of an erased one has changed, so they are rebuilt before the model serves.
    """

    def __init__(
        self, database: Database, vision: Vision, gallery: GalleryRow, ids: Mapping[str, list[str]]
    ) -> None:
        """`ids` are the samples', by name."""
        self._database, self._vision, self._gallery = database, vision, gallery
        self.people = {name: _Samples(self, own) for name, own in ids.items()}
        self.views = _Views(database, vision, ids)
        self.damaged: set[str] = set()
        self._kept: dict[str, Sample] = {}

    def read(self, ids: list[str]) -> list[Sample]:
        found = {id: self._kept[id] for id in ids if id in self._kept}
        wanted = {"": [id for id in ids if id not in found]}
        people, damaged = load_samples(self._database, self._vision, self._gallery.input, wanted)
        self.damaged.update(damaged)
        if len(self._kept) < MOST_KEPT:
            self._kept |= people[""]
        found |= people[""]
        return [found[id] if id in found else self._noise() for id in ids]

    def _noise(self) -> Sample:
        rng, length = np.random.default_rng(), self._gallery.vector_length
        if length:
            return rng.standard_normal(length, np.float32)
        return rng.integers(256, size=(FACE_SIZE, FACE_SIZE, 3), dtype=np.uint8)


class _Samples(Sequence[Sample]):
    __slots__ = ("_ids", "_stream")

    def __init__(self, stream: Stream, ids: list[str]) -> None:
        self._stream, self._ids = stream, ids

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[Sample]:
        return iter(self._stream.read(self._ids))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._stream.read(self._ids[index])
        return self._stream.read([self._ids[index]])[0]


class _Views(Mapping[str, list[bytes]]):
    def __init__(self, database: Database, vision: Vision, ids: Mapping[str, list[str]]) -> None:
        self._database, self._vision, self._ids = database, vision, ids

    def __getitem__(self, name: str) -> list[bytes]:
        return load_views(self._database, self._vision, {name: self._ids[name]})[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

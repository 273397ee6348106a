"""Turns a data set's items into samples, by the calls that the service makes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from patchface.errors import InputError
from patchface.evaluation.datasets import People
from patchface.evaluation.items import Item
from patchface.evaluation.protocols import Protocol
from patchface.models.intake import Place, Repeats, sample_of, take_in
from patchface.samples import InputKind, Sample
from patchface.vision import Face, FaceChoice, Vision


def central_box(boxes: Sequence[Sequence[float]], centre: ArrayLike) -> int | None:
    """Of the (x, y, width, height) boxes that hold `centre`, the one nearest to it."""
    corners, sides = np.hsplit(np.array(boxes, float).reshape(-1, 4), 2)
    offsets = np.abs(corners + sides / 2 - centre)
    holding = np.flatnonzero((offsets <= sides / 2).all(axis=1))
    return int(holding[np.hypot(*offsets[holding].T).argmin()]) if len(holding) else None


def labelled_face(item: Item, input: InputKind, vision: Vision) -> Face | None:
    faces = vision.read_probe(item.file(), input)
    if (centre := item.centre()) is None:
        return faces[0] if faces else None
    index = central_box([face.box for face in faces], centre)
    return None if index is None else faces[index]


@dataclass
class Reader:
    """Files that are refused are left out, and noted in `skipped`. A photo is searched once."""

    vision: Vision
    skipped: dict[str, str] = field(default_factory=dict)
    _photos: dict[tuple[Item, Callable], Any] = field(default_factory=dict)

    def gallery(self, protocol: Protocol, people: People) -> dict[str, list[Sample]]:
        gallery: dict[str, list[Sample]] = {}
        repeats = Repeats()
        for name, items in people.items():
            for item in items:
                with self._skipping(item):
                    digest, box, sample = self._once(self._enrolled, protocol, item)
                    repeats.admit(item.name, digest, box)
                    gallery.setdefault(name, []).append(sample)
        return gallery

    def probes(self, protocol: Protocol, items: Sequence[Item]) -> list[tuple[Item, Sample | None]]:
        """None for a probe that shows no face."""
        samples = []
        for item in items:
            with self._skipping(item):
                samples.append((item, self._once(self._probe, protocol, item)))
        return samples

    def _once(self, read: Callable[[Protocol, Item], Any], protocol: Protocol, item: Item) -> Any:
        if protocol.input != "photo":
            return read(protocol, item)
        if (item, read) not in self._photos:
            self._photos[item, read] = read(protocol, item)
        return self._photos[item, read]

    def _enrolled(self, protocol: Protocol, item: Item) -> tuple[str, Place, Sample]:
        choice: FaceChoice = "center" if item.central else "largest"
        content = item.values() if protocol.input == "vector" else item.file()
        stored = take_in(content, protocol.input, self.vision, choice)
        return stored.digest, stored.box, sample_of(stored, protocol.input, self.vision)

    def _probe(self, protocol: Protocol, item: Item) -> Sample | None:
        if protocol.input == "vector":
            return item.values()
        face = labelled_face(item, protocol.input, self.vision)
        return face.sample if face else None

    @contextmanager
    def _skipping(self, item: Item) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.skipped[item.name] = error.detail
        except OSError as error:
            self.skipped[item.name] = f"Cannot be read: {error.strerror}."

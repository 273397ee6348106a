"""Identification by any face embedding, in the form that the evaluation's runner measures."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from patchface.evaluation.cache import EmbeddingCache
from patchface.evaluation.datasets import load_lfw
from patchface.evaluation.items import Item
from patchface.evaluation.metrics import CMC_RANKS, Answer
from patchface.evaluation.protocols import Protocol, Trial
from patchface.evaluation.reader import central_box

NO_FACE = np.empty(0, np.float32)


def centre_of(pixels: np.ndarray, protocol: Protocol) -> np.ndarray | None:
    """LFW's labelled face is the central one."""
    return np.divide(pixels.shape[1::-1], 2) if protocol.load is load_lfw else None


def labelled_face(boxes: Sequence[Sequence[float]], centre: np.ndarray | None) -> int | None:
    """The face at `centre`, or else the largest."""
    if centre is not None:
        return central_box(boxes, centre)
    return max(range(len(boxes)), key=lambda i: boxes[i][2] * boxes[i][3], default=None)


class EmbeddingPeer(ABC):
    name: str
    threshold: float  # its makers' default, on the scale of `similarities`

    def __init__(self, cache: EmbeddingCache) -> None:
        self._cache = cache

    @abstractmethod
    def embed(self, pixels: np.ndarray, protocol: Protocol) -> np.ndarray:
        """The labelled face of a grey or RGB image, or NO_FACE."""

    @abstractmethod
    def setup(self, protocol: Protocol) -> str:
        """Everything but the pixels that an embedding depends on."""

    @abstractmethod
    def remember(self, people: list[np.ndarray]) -> None:
        """Takes each person's (n, 128) embeddings."""

    @abstractmethod
    def similarities(self, embedding: np.ndarray) -> np.ndarray:
        """One for each person; higher is closer."""

    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        found = {
            name: [row for item in items if len(row := self._cached(item, protocol))]
            for name, items in trial.gallery.items()
        }
        self._names = [name for name, rows in found.items() if rows]
        self.remember([np.array(found[name]) for name in self._names])

    def answer(self, protocol: Protocol, probes: Sequence[Item]) -> list[Answer]:
        return [self._decide(item.person, self._cached(item, protocol)) for item in probes]

    def describe(self) -> dict[str, Any]:
        return {"method": self.name}

    def identify(self, pixels: np.ndarray, protocol: Protocol) -> str | None:
        """The best candidate, with nothing taken from the cache: this is what is timed."""
        return self.best_candidate(self.embed(pixels, protocol))

    def best_candidate(self, embedding: np.ndarray) -> str | None:
        return self._names[self.similarities(embedding).argmax()] if len(embedding) else None

    def _cached(self, item: Item, protocol: Protocol) -> np.ndarray:
        maker = f"{self.name} {protocol.input} {protocol.load is load_lfw} {self.setup(protocol)}"
        return self._cache.get(maker, item.values(), lambda pixels: self.embed(pixels, protocol))

    def _decide(self, person: str, embedding: np.ndarray) -> Answer:
        if not len(embedding) or not self._names:
            return Answer(person)
        scores = self.similarities(embedding)
        ranking = [self._names[index] for index in np.argsort(-scores)[:CMC_RANKS]]
        return Answer(person, ranking, float(scores.max()), bool(scores.max() >= self.threshold))

"""Nearest neighbour, by cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from patchface.holistic.descriptors import to_grey, unit_rows, working_shape
from patchface.holistic.gallery import Gallery
from patchface.models.engine import Fitted, People, Sample, Scores, Training


def _describe(samples: Sequence[Sample], shape: np.ndarray) -> np.ndarray:
    if len(shape) == 1:
        return unit_rows(np.reshape(samples, (-1, *shape)))
    rows = np.reshape([to_grey(image, tuple(shape)) for image in samples], (-1, shape.prod()))
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))


@dataclass(frozen=True)
class NnEngine:
    shape: np.ndarray
    gallery: Gallery

    @classmethod
    def fit(cls, people: People, params: Any, training: Training) -> Fitted:
        samples = [sample for person in people for sample in person]
        vectors = training.input == "vector"
        shape = np.array(samples[0].shape if vectors else working_shape(samples, params.side))
        gallery = Gallery(_describe(samples, shape), np.array([len(p) for p in people]))
        return Fitted(cls(shape, gallery), gallery.left_out(params.seed))

    def score(self, probes: Sequence[Sample]) -> Scores:
        match = self.gallery.match(_describe(probes, self.shape))
        return Scores(match, match)

    def edited(self, keep: np.ndarray, added: People) -> Self:
        new = _describe([sample for person in added for sample in person], self.shape)
        rows = np.concatenate([self.gallery.signatures[self.gallery.rows_of(keep)], new])
        counts = np.array([*self.gallery.counts[keep], *map(len, added)], dtype=np.int64)
        return type(self)(self.shape, Gallery(rows, counts))

    def arrays(self) -> dict[str, np.ndarray]:
        gallery = self.gallery
        return {"shape": self.shape, "signatures": gallery.signatures, "counts": gallery.counts}

    @classmethod
    def restore(cls, arrays: dict[str, np.ndarray], params: Any, vision: Any) -> Self:
        return cls(arrays["shape"], Gallery(arrays["signatures"], arrays["counts"]))

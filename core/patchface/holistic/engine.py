"""What the whole-sample methods share. Each adds what it prepares, and how it ranks people."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from patchface.errors import LimitError
from patchface.holistic import format1
from patchface.holistic.descriptors import Describer
from patchface.holistic.gallery import Gallery
from patchface.holistic.projections import Projection, fit_projection
from patchface.models.engine import Converted, Fitted, Scores, Training
from patchface.samples import InputKind, People, Sample
from patchface.stored import Arrays, pack, stored, unpack

if TYPE_CHECKING:
    from patchface.vision import Vision

PREPARED = "prepared."
MAX_VALUES = 2**28  # in all of a gallery's descriptors: 1 GiB
BATCH = 32


@dataclass(frozen=True)
class Probes:
    samples: Sequence[Sample]
    features: np.ndarray  # (n, M): described, then projected
    match: np.ndarray  # (n, K)


@dataclass(frozen=True)
class Ranking:
    scores: np.ndarray  # (n, K)
    converged: np.ndarray | bool = True  # (n,)


@dataclass(frozen=True)
class HolisticEngine(ABC):
    max_samples: ClassVar[int] = 500_000

    params: Any
    describer: Describer = stored("describer")
    projection: Projection = stored("projection")
    descriptors: np.ndarray = stored("descriptors")  # (N, D), person by person
    counts: np.ndarray = stored("counts")  # (K,)
    prepared: Arrays = field(default_factory=dict)
    # People whom a method cannot tell apart, such as those with no coefficient, go by their match.
    tie_break: float = stored("tie_break", 1e-7)  # a plain choice

    @abstractmethod
    def prepare(self, atoms: np.ndarray) -> Arrays:
        """What `rank` needs of the gallery's (N, M) features. It is stored in the artifact."""

    @abstractmethod
    def rank(self, probes: Probes) -> Ranking: ...

    @classmethod
    def choose_describer(cls, samples: Sequence[Sample], params: Any) -> Describer:
        if samples[0].ndim == 1:
            return Describer(samples[0].shape)
        return Describer.for_images(samples, params.side, gradients=params.features == "gradients")

    @classmethod
    def fit(cls, people: People, params: Any, training: Training) -> Fitted:
        samples = [sample for person in people for sample in person]
        counts = np.array([len(person) for person in people], np.int64)
        describer = cls.choose_describer(samples, params)
        cls._check_size(len(samples), describer.length)
        descriptors = describer.describe(samples)
        training.progress(0.3)
        kind = params.projection
        if kind == "auto":
            kind = "whitened" if describer.gradients else "none"
        projection = fit_projection(kind, descriptors, counts, params.dimensions, params.seed)
        training.progress(0.6)
        engine = cls(params, describer, projection, descriptors, counts)._with_prepared()
        training.progress(0.9)
        details = {"sample_shape": list(describer.shape), "features": describer.length}
        return Fitted(engine, engine.gallery.left_out(params.seed), details)

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.describer.signatures(self.descriptors), self.counts)

    def score(self, probes: Sequence[Sample]) -> Scores:
        match = np.empty((len(probes), len(self.counts)), np.float32)
        scores, converged = np.empty(match.shape), np.empty(len(probes), bool)
        for start in range(0, len(probes), BATCH):
            batch = slice(start, start + BATCH)
            descriptors = self.describer.describe(probes[batch])
            match[batch] = self.gallery.match(self.describer.signatures(descriptors))
            features = self.projection.apply(descriptors)
            ranking = self.rank(Probes(probes[batch], features, match[batch]))
            scores[batch], converged[batch] = ranking.scores, ranking.converged
        return Scores(scores + self.tie_break * (match - 1), match, converged=converged)

    def edited(self, keep: np.ndarray, added: People) -> Self:
        counts = np.array([*self.counts[keep], *map(len, added)], np.int64)
        self._check_size(int(counts.sum()), self.describer.length)
        new = self.describer.describe([sample for person in added for sample in person])
        descriptors = np.concatenate([self.descriptors[self.gallery.rows_of(keep)], new])
        return replace(self, descriptors=descriptors, counts=counts)._with_prepared()

    def arrays(self) -> Arrays:
        return pack(self) | {PREPARED + key: array for key, array in self.prepared.items()}

    @classmethod
    def restore(cls, arrays: Arrays, params: Any, vision: Vision | None) -> Self:
        keys = [key for key in arrays if key.startswith(PREPARED)]
        prepared = {key.removeprefix(PREPARED): arrays[key] for key in keys}
        return unpack(cls, arrays, params=params, prepared=prepared)

    @classmethod
    def from_format1(
        cls, arrays: Arrays, params: Any, input: InputKind, vision: Vision
    ) -> Converted:
        return Converted(cls.restore(format1.converted(arrays), params, vision))

    def _with_prepared(self) -> Self:
        if len(self.counts) == 0:
            return replace(self, prepared={})
        return replace(self, prepared=self.prepare(self.projection.apply(self.descriptors)))

    @classmethod
    def _check_size(cls, samples: int, length: int) -> None:
        most = min(cls.max_samples, MAX_VALUES // length)
        if samples > most:
            raise LimitError(
                "gallery_too_large",
                f"The gallery has {samples:,} samples, and this method takes {most:,} with "
                f"{length:,} features each. Use fewer samples or features, or another method.",
            )

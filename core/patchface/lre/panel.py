"""The panel: the people whom a model's shared parts are learned from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patchface.lre.encoder import Encoder
from patchface.lre.enrolment import by_count, varied_samples
from patchface.lre.features import Features, extract
from patchface.lre.posterior import patch_posteriors
from patchface.lre.subspaces import residuals, subspace_bases
from patchface.samples import People

# Plain choices, which bound the time and memory of training.
MOST_PEOPLE = 256
MOST_SAMPLES = 2560
UNRELATED_FACES = 128
UNRELATED_PATCHES = 12


def candidates(people: int, rng: np.random.Generator) -> np.ndarray:
    """Whom a panel takes its people from, in the order in which it takes them."""
    return rng.permutation(people)[:MOST_PEOPLE]


@dataclass(frozen=True)
class Panel:
    """The gallery, or a sample of a large one."""

    people: People
    features: np.ndarray  # (N, features), person by person

    @classmethod
    def drawn(
        cls, people: People, features: Features, limit: int, rng: np.random.Generator
    ) -> Self:
        """With at most `limit` samples of each person."""
        order = candidates(len(people), rng)
        counts = np.minimum([len(people[person]) for person in order], limit)
        chosen = (list(people[k]) for k in np.sort(order[np.cumsum(counts) <= MOST_SAMPLES]))
        members = [[own[i] for i in varied_samples(own, features, limit)] for own in chosen]
        return cls(members, extract(features, [face for faces in members for face in faces]))

    @cached_property
    def labels(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.people)), [len(samples) for samples in self.people])

    @property
    def has_mate(self) -> np.ndarray:
        return np.bincount(self.labels)[self.labels] > 1

    def left_out_posteriors(self, encoder: Encoder, ridge: float) -> np.ndarray:
        """(T, N, K): Eq. 11 for every sample, against the gallery without it (Eq. 20)."""
        points, labels = np.ascontiguousarray(encoder.points(self.features)), self.labels
        squared = np.empty((len(points), len(labels), len(self.people)), np.float32)
        for group in by_count(self.people):
            rows = np.flatnonzero(np.isin(labels, group))
            samples = points[:, rows].reshape(len(points), len(group), -1, points.shape[2])
            bases, left_out = subspace_bases(samples, ridge)
            squared[:, :, group] = residuals(bases, points)
            squared[:, rows, labels[rows]] = left_out.reshape(len(points), -1)
        return patch_posteriors(squared)

    def unrelated(
        self, features: Features, encoder: Encoder, many: bool, rng: np.random.Generator
    ) -> np.ndarray:
        """(T, j, d) points of nobody in particular, drawn evenly from the people.

        Those of a few people would be their own, so unless there are `many` they are flipped.
        """
        each = max(UNRELATED_FACES // len(self.people), 1)
        each = min(each, *map(len, self.people)) if many else each
        drawn = [own[row] for own in self.people for row in rng.permutation(len(own))[:each]]
        points = encoder.points(extract(features, [face if many else face[::-1] for face in drawn]))
        picks = rng.integers(len(drawn), size=(len(points), UNRELATED_PATCHES, 1))
        return np.take_along_axis(points, picks, axis=1)

"""Identifies a person once, from the best few sightings of them."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from patchface.models.blank import is_blank_or_noise
from patchface.models.engine import Scores
from patchface.models.model import Model
from patchface.samples import Sample
from patchface.sequences.likeness import ALIKE, Sighting

LEAST_QUALITY = 0.01  # so that a track of hopeless faces still has shares


@runtime_checkable
class Pooling(Protocol):
    """An engine that can make one probe of several faces."""

    def score_pooled(self, faces: Sequence[Sample], shares: np.ndarray) -> Scores: ...


def track_scores(model: Model, best: Sequence[Sighting]) -> Scores:
    """One row, from sightings that are ordered best first."""
    faces = [sighting.face.sample for sighting in best]
    shares = np.array([max(sighting.face.quality.score, LEAST_QUALITY) for sighting in best])
    blank = model.input == "crop" and any(map(is_blank_or_noise, faces))  # `score` knows these.
    if blank or not isinstance(model.engine, Pooling):
        return _averaged(model.score(faces), shares / shares.sum())
    alike = shares * [sighting.sketch @ best[0].sketch > ALIKE for sighting in best]
    if model.input == "photo" and np.count_nonzero(alike) > 1:
        faces, shares = [*faces, _blended(faces, alike)], np.append(shares, alike.sum())
    return model.engine.score_pooled(faces, (shares / shares.sum()).astype(np.float32))


def _blended(faces: Sequence[Sample], weights: np.ndarray) -> Sample:
    """Frames in one pose average to a face with less noise than any of them."""
    return np.rint(np.average(faces, axis=0, weights=weights)).astype(np.uint8)


def _averaged(scores: Scores, shares: np.ndarray) -> Scores:
    """A mean is never above the best frame's score, so it is safe under any method."""

    def mean(values: np.ndarray) -> np.ndarray:
        # A person whom one frame left unscored counts as that frame's last.
        scored = np.isfinite(values)
        last = np.where(scored, values, values.max(axis=1, keepdims=True)).min(axis=1)
        return shares[None] @ np.where(scored, values, last[:, None])

    converged = None if scores.converged is None else np.array([scores.converged.all()])
    return Scores(mean(scores.ranking), mean(scores.match), scores.patches, converged)

"""Identifies a person once, from the best few sightings of them."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from patchface.models.blank import is_blank_or_noise
from patchface.models.engine import Scores
from patchface.models.model import Model
from patchface.samples import Sample
from patchface.sequences.blending import blended
from patchface.sequences.likeness import ALIKE, Sighting

LEAST_QUALITY = 0.01  # so that a track of hopeless faces still has shares
# A quality is the chance that a face is named. Faces are taken until all would fail this seldom.
ENOUGH_DOUBT = 1e-4
BLEND_WORTH = 2  # times that of its frames. Chosen on the first third of LFW.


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
    if model.input == "photo":
        faces, shares = _worth_embedding(best, shares)
    return model.engine.score_pooled(faces, (shares / shares.sum()).astype(np.float32))


def _worth_embedding(
    best: Sequence[Sighting], shares: np.ndarray
) -> tuple[list[Sample], np.ndarray]:
    """The best face, those in other poses, and one blend of all that are in its pose."""
    doubts = np.cumprod(1 - shares)
    count = int(np.count_nonzero(doubts > ENOUGH_DOUBT)) + 1
    faces, shares = np.stack([each.face.sample for each in best[:count]]), shares[:count]
    alike = np.array([each.sketch @ best[0].sketch > ALIKE for each in best[:count]])
    if np.count_nonzero(alike) < 2:
        return list(faces), shares
    blend = blended(list(faces[alike]), shares[alike])
    blend_share = BLEND_WORTH * shares[alike].sum()
    return [faces[0], blend, *faces[~alike]], np.r_[shares[0], blend_share, shares[~alike]]


def _averaged(scores: Scores, shares: np.ndarray) -> Scores:
    """A mean is never above the best frame's score, so it is safe under any method."""

    def mean(values: np.ndarray) -> np.ndarray:
        # A person whom one frame left unscored counts as that frame's last.
        scored = np.isfinite(values)
        last = np.where(scored, values, values.max(axis=1, keepdims=True)).min(axis=1)
        return shares[None] @ np.where(scored, values, last[:, None])

    converged = None if scores.converged is None else np.array([scores.converged.all()])
    return Scores(mean(scores.ranking), mean(scores.match), scores.patches, converged)

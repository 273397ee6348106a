"""Judges a probe against the gallery's faces: which parts are covered, and is it a face at all."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from patchface.lre.patches import Layout, neighbourhoods
from patchface.lre.space import GenericFace
from patchface.stored import stored

EDGE_GAIN = 10  # brings that cue to the range of the others; part of the model format
OWN_SAY = 0.3  # of a patch on its being covered, beside its neighbourhood's; so is this


@dataclass(frozen=True)
class CleanPatches:
    """The cues of an uncovered face. Unlike Section 4.1's, this GFC can doubt a whole image.

    The defaults were chosen by `patchface evaluate --validation --no-weights`, on AR and Yale B.
    """

    mean: np.ndarray = stored("mean")  # (3, T, 1)
    deviation: np.ndarray = stored("deviation")  # (3, T, 1)
    boxes: np.ndarray = stored("boxes")  # the layout's
    # In deviations from clean patches: where a patch is as likely covered as not, and surely so.
    covered_at: float = stored("covered_at", 1.2)
    surely_covered_at: float = stored("surely_covered_at", 1.4)
    sharpness: float = stored("sharpness", 3.5)
    # How many deviations the second and third cues are allowed, and the most that a patch may say.
    unlike_allowed: float = stored("unlike_allowed", 0.5)
    featureless_allowed: float = stored("featureless_allowed", 1.5)
    bounds: tuple[float, float] = stored("bounds", (-3, 3.3))
    # A patch is on a cover's rim once this share of its neighbourhood is covered.
    near_cover: float = stored("near_cover", 0.12)
    most_dropped: float = stored("most_dropped", 0.55)

    @staticmethod
    def cues(face: GenericFace, patches: np.ndarray) -> np.ndarray:
        """(3, T, n), each large under some kind of cover.

        Strange: far from the generic face, or off it in no face's direction. Unlike: lacking the
        edges that the mean face has here, which even a small gallery shows well. Featureless: with
        too little structure of any kind, as cloth, paint and noise are.
        """
        generic, total = face.residuals(patches)
        length = patches.shape[2]
        sums = patches @ np.ones(length, np.float32)
        structure = np.where(sums > 0, 1 - sums**2 / length, 0)
        mean = face.origins
        edges = (patches @ mean.swapaxes(1, 2))[:, :, 0] - sums * mean.mean(axis=2)
        strange = np.log(generic**2 / (total + 1e-7))
        return np.stack([strange, -EDGE_GAIN * edges, -np.log(np.maximum(structure, 1e-5))])

    @classmethod
    def measured(cls, cues: np.ndarray, layout: Layout, by_place: bool) -> Self:
        """From the cues of gallery faces. A few faces show only each scale's level."""
        count = len(layout.boxes)
        groups = np.arange(count) if by_place else np.unique_inverse(layout.scale)[1]
        # Low quantiles, so that some covered photos in the gallery do not make covers look usual.
        quantiles = [
            np.quantile(cues[:, groups == group], [0.1, 0.4, 0.7], axis=(1, 2), keepdims=True)
            for group in np.unique(groups)
        ]
        low, middle, high = np.concatenate(quantiles, axis=2)[:, :, groups]
        deviation = np.maximum((high - low) / 1.8, 0.1)
        mean = middle + deviation / 4
        return cls(mean.astype("f4"), deviation.astype("f4"), layout.boxes)

    @cached_property
    def pooling(self) -> np.ndarray:
        """(T, T). It follows from the layout, so all models that have one layout share it."""
        return _pooling(self.boxes.astype(np.float64).tobytes())

    def gfc(self, cues: np.ndarray) -> np.ndarray:
        """(T, n). Other light moves a face's edges too, so the GFC does not judge those."""
        strange, _, featureless = (cues - self.mean) / self.deviation
        deviations = self._pooled(strange, featureless)
        return 1 / (1 + np.exp(self.sharpness * (deviations - self.covered_at)))

    def uncovered(self, cues: np.ndarray) -> np.ndarray:
        """(T, n): the patches that are clear of any cover, its rim included.

        Were a cover enrolled, its rim would match every stranger who wears one like it. A face
        that is unusual all over still keeps its best patches.
        """
        strange, unlike, featureless = (cues - self.mean) / self.deviation
        either = np.maximum(strange, unlike - self.unlike_allowed)
        covered = self._pooled(either, featureless) > self.surely_covered_at
        near = self.pooling @ covered.astype(np.float32)
        rank = int((1 - self.most_dropped) * (len(near) - 1))
        return near <= np.maximum(self.near_cover, np.partition(near, rank, axis=0)[rank])

    def _pooled(self, deviations: np.ndarray, featureless: np.ndarray) -> np.ndarray:
        """Covers are larger than patches, so a patch's neighbours have a say."""
        flat = np.maximum(featureless - self.featureless_allowed, 0)
        return self.pooling @ np.clip(deviations + flat, *self.bounds)


@lru_cache(maxsize=16)
def _pooling(boxes: bytes) -> np.ndarray:
    near = neighbourhoods(np.frombuffer(boxes).reshape(-1, 4))
    return (OWN_SAY * np.eye(len(near)) + (1 - OWN_SAY) * near).astype(np.float32)


@dataclass(frozen=True)
class FaceOrder:
    """Each patch of a landscape may pass for skin, but they do not come in a face's order."""

    directions: np.ndarray = stored("directions")  # (T, D, 1): from any patch to a face's here
    origins: np.ndarray = stored("origins")  # (T, 1)
    lengths: np.ndarray = stored("lengths")  # (T,), squared
    # An image with no face scores about 0 on the order, and a face about 1. Plain choices.
    face_like: tuple[float, ...] = stored("face_like", (0.2, 0.45))
    most_doubt: float = stored("most_doubt", 2.5)

    @classmethod
    def measured(cls, patches: np.ndarray, scale: np.ndarray) -> Self:
        means = patches.mean(axis=1)
        anywhere = np.array([means[scale == level].mean(axis=0) for level in np.unique(scale)])
        directions = means - anywhere[scale]
        origins = (directions * anywhere[scale]).sum(axis=1, keepdims=True)
        return cls(directions[:, :, None], origins, (directions**2).sum(axis=1))

    def doubt(self, patches: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(n,) deviations to take off every match."""
        along = (patches @ self.directions)[:, :, 0] - self.origins
        order = (weights * along).sum(axis=0) / (self.lengths @ weights)
        return np.interp(order, self.face_like, (self.most_doubt, 0))

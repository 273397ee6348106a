"""Learns what a network's vectors share that tells nobody apart, and how strangers then score."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from patchface.samples import People
from patchface.stored import stored
from patchface.vision import spoiling

SPOILS = (
    spoiling.shrunk,
    spoiling.dark,
    spoiling.soft,
    spoiling.smeared,
    spoiling.sunglasses,
    spoiling.mask,
)


@dataclass(frozen=True)
class Calibration:
    axes: np.ndarray = stored("axes")  # (r, length): orthonormal, and removed from vectors
    deviation: float = stored("deviation")  # of the cosine between strangers
    # How many deviations above zero strangers may lie, since the faces here were few or alike.
    caution: float = stored("caution")

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        """The network's vectors, or sums of them, as unit vectors whose cosine tells who it is."""
        kept = vectors - (vectors @ self.axes.T) @ self.axes
        lengths = np.linalg.norm(kept, axis=-1, keepdims=True)
        return (kept / np.maximum(lengths, 1e-12)).astype(np.float32)

    def for_clear_faces(self) -> Self:
        """It removes only the mean face. The other directions still say a little of who it is."""
        return replace(self, axes=self.axes[:1])


def calibrate(
    embed: Callable[[np.ndarray], np.ndarray], people: People, caution: float, spoils_each: int
) -> Calibration:
    """From aligned faces of dozens of people, and `spoils_each` spoilt copies of every face.

    The mean face and the mean of each spoilt kind are removed, since faces in the same state share
    them. Damping further directions as well costs more on profiles than it gains on poor cameras.
    """
    rng, faces = np.random.default_rng(0), [face for own in people for face in own]
    clean = embed(np.stack(faces)).astype(np.float64)
    source, kind = np.divmod(np.arange(len(faces) * spoils_each), spoils_each)
    kind = (kind + source * spoils_each) % len(SPOILS)
    spoilt = embed(np.stack([SPOILS[k](faces[i], rng) for i, k in zip(source, kind, strict=True)]))

    means = [clean.mean(axis=0), *(spoilt[kind == k].mean(axis=0) for k in range(len(SPOILS)))]
    # A very short vector cannot spare them all.
    axes = np.linalg.qr(np.transpose(means[: max(clean.shape[1] // 8, 1)]))[0].T
    calibration = Calibration(axes.astype(np.float32), 1, caution)
    owners = np.repeat(np.arange(len(people)), [len(own) for own in people])
    return replace(calibration, deviation=_between_people(calibration.apply(clean), owners))


def _between_people(vectors: np.ndarray, owners: np.ndarray) -> float:
    return float((vectors @ vectors.T)[np.not_equal.outer(owners, owners)].std())

"""Linear Regression Classification: the distance to each person's span (LRE paper, Eq. 1 to 4)."""

from dataclasses import dataclass

import numpy as np

from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.holistic.gallery import Gallery
from patchface.stored import stored

# Keeps duplicates harmless, and still ranks people whose samples span the whole space.
# A plain choice.
RIDGE = 1e-4


def span_bases(atoms: np.ndarray, gallery: Gallery, ridge: float) -> np.ndarray:
    """(N, M): in each person's rows, an orthogonal basis of their samples, padded with zeros."""
    bases = np.zeros_like(atoms)
    for start, count in zip(gallery.starts, gallery.counts, strict=True):
        _, lengths, axes = np.linalg.svd(atoms[start : start + count], full_matrices=False)
        bases[start : start + len(axes)] = axes * (lengths / np.sqrt(lengths**2 + ridge))[:, None]
    return bases


def span_distances(features: np.ndarray, bases: np.ndarray, gallery: Gallery) -> np.ndarray:
    """(n, K), for unit rows. A row of zeros is at distance one from everybody."""
    return np.sqrt(np.maximum(1 - gallery.sum_by_person((features @ bases.T) ** 2), 0))


@dataclass(frozen=True)
class LrcEngine(HolisticEngine):
    ridge: float = stored("ridge", RIDGE)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        return {"bases": span_bases(atoms, self.gallery, self.ridge)}

    def rank(self, probes: Probes) -> Ranking:
        return Ranking(1 - span_distances(probes.features, self.prepared["bases"], self.gallery))

"""Nearest Feature Line: the distance to the nearest line through two samples of a person."""

from dataclasses import dataclass

import numpy as np

from patchface.errors import LimitError
from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.stored import stored

MAX_LINES = 5_000_000


@dataclass(frozen=True)
class NflEngine(HolisticEngine):
    # Two samples whose cosine is this near to one make no line. A plain choice.
    same_point: float = stored("same_point", 1e-5)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        # A sample is paired with itself too, which serves people who have only one.
        lines = self.counts * (self.counts + 1) // 2
        if lines.sum() > MAX_LINES:
            raise LimitError(
                "gallery_too_large",
                f"The gallery has {lines.sum():,} pairs of samples, and nfl takes {MAX_LINES:,}. "
                "Use fewer samples of each person, or nn.",
            )
        ends, cosines = [], []
        for start, count in zip(self.gallery.starts, self.counts, strict=True):
            own, pairs = atoms[start : start + count], np.triu_indices(count)
            ends.append(np.stack(pairs) + start)
            cosines.append((own @ own.T)[pairs])
        return {
            "atoms": atoms,
            "ends": np.concatenate(ends, axis=1),
            "cosines": np.concatenate(cosines),
            "first_lines": np.cumsum(lines) - lines,
        }

    def rank(self, probes: Probes) -> Ranking:
        correlations = probes.features @ self.prepared["atoms"].T
        return Ranking(1 - np.stack([self._distances(row) for row in correlations]))

    def _distances(self, correlations: np.ndarray) -> np.ndarray:
        """(K,) from a probe y's (N,) cosines: |y - a|² less its part along b - a, for unit rows."""
        to_a, to_b = correlations[self.prepared["ends"]]
        half_length = 1 - self.prepared["cosines"]
        along = (to_b - to_a + half_length) ** 2
        along /= np.where(half_length > self.same_point, 2 * half_length, np.inf)
        nearest = np.minimum.reduceat(2 - 2 * to_a - along, self.prepared["first_lines"])
        return np.sqrt(np.maximum(nearest, 0))

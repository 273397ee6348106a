"""The enrolled samples as rows, person by person, and the absolute match with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patchface.models.engine import LeftOut

MOST_LEFT_OUT = 2000  # A plain choice, which only training reads.
BATCH = 256


@dataclass(frozen=True)
class Gallery:
    """N samples of K people."""

    signatures: np.ndarray  # (N, D), unit rows. Nothing in them is learned from the gallery.
    counts: np.ndarray  # (K,)

    @cached_property
    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.counts) - self.counts

    def rows_of(self, people: np.ndarray) -> np.ndarray:
        counts = self.counts[people]
        shift = self.starts[people] - (np.cumsum(counts) - counts)
        return np.repeat(shift, counts) + np.arange(counts.sum())

    def best_by_person(self, values: np.ndarray) -> np.ndarray:
        """(n, N) to (n, K)."""
        return np.maximum.reduceat(values, self.starts, axis=1)

    def sum_by_person(self, values: np.ndarray) -> np.ndarray:
        """(..., N) to (..., K)."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def match(self, signatures: np.ndarray) -> np.ndarray:
        """The cosine to each person's nearest sample, whoever else is enrolled."""
        return self.best_by_person(signatures @ self.signatures.T)

    def left_out(self, seed: int) -> LeftOut:
        chosen = np.sort(np.random.default_rng(seed).permutation(len(self.owners))[:MOST_LEFT_OUT])
        matches = []
        for rows in np.split(chosen, range(BATCH, len(chosen), BATCH)):
            cosines = self.signatures[rows] @ self.signatures.T
            cosines[np.arange(len(rows)), rows] = -np.inf
            matches.append(self.best_by_person(cosines))
        return LeftOut.from_matches(chosen, self.owners[chosen], np.concatenate(matches))

"""Weighs the embedding against the patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.samples import InputKind
from patchface.stored import stored

# The embedding's share where there is too little to learn it from.
USUAL_SHARE = {"photo": 0.8, "crop": 0.6}
USUAL_SHARE_SAMPLES = 100
SHARES = np.linspace(0.4, 0.9, 11)
CORRELATION = 0.3
# Where the patches proved the stronger member, a probe whose patches stand this far out is not
# embedded at all. That spares most of its time.
SKIP_BELOW_SHARE = 0.5
DECISIVE = 6.5


@dataclass(frozen=True)
class Fusion:
    share: float = stored("share", 0.0)  # the embedding's, for an uncovered face
    decisive: float = stored("decisive", np.inf)

    @classmethod
    def learned(cls, input: InputKind, margins: Sequence[np.ndarray]) -> Self:
        """`margins` has a row for each of SHARES, a column a sample."""
        stacked = np.hstack(margins)
        # Eq. 19's loss where margins are good, but bounded: one mislabelled photo would rule it.
        best = SHARES[(1 / (1 + np.exp(stacked))).sum(axis=1).argmin()]
        trust = stacked.shape[1] / (stacked.shape[1] + USUAL_SHARE_SAMPLES)
        share = trust * best + (1 - trust) * USUAL_SHARE[input]
        return cls(float(share), DECISIVE if share < SKIP_BELOW_SHARE else np.inf)

    def shares(self, occlusion: np.ndarray) -> np.ndarray:
        """The embedding sees the whole face at once, so a cover costs it more than the patches."""
        trusted = self.share * np.sqrt(1 - occlusion)
        return trusted / (trusted + 1 - self.share)

    def match(
        self, patches: np.ndarray, embedding: np.ndarray, occlusion: np.ndarray
    ) -> np.ndarray:
        """Two (n, P) standardised scores as one, again of unit deviation."""
        share = self.shares(occlusion)[:, None]
        variance = 1 - 2 * (1 - CORRELATION) * share * (1 - share)
        both = (share * embedding + (1 - share) * patches) / np.sqrt(variance)
        return np.where(patches >= self.decisive, patches, both)

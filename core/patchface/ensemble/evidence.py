"""Absolute evidence for each person, on a scale that galleries share.

Eq. 11 sums to one, so it gives a stranger to somebody. A match here is instead how far a person
stands above the rest of the gallery for this probe, in standard deviations.
"""

import numpy as np

from patchface.lre.posterior import over_patches
from patchface.lre.standing import Prior

# A patch counts for a person once it is about this many deviations closer than chance. Below
# that it counts for almost nothing, so a covered patch cannot speak against the right person.
TELLING_AT = 2.5


# The patches' level varies from one camera to the next, so their means are set high, and count
# only where nobody else is enrolled.
GRADIENT_PRIOR = Prior(mean=-0.2, mean_weight=1e-3, deviation=0.4, deviation_weight=6)
GENERIC_GRADIENT_PRIOR = Prior(mean=1.9, mean_weight=1e-3, deviation=0.5, deviation_weight=6)
EMBEDDING_PRIOR = Prior(mean=0.12, mean_weight=4, deviation=0.095, deviation_weight=16)


def gradient_evidence(
    residuals: np.ndarray, chance: np.ndarray, weights: np.ndarray, generic: bool
) -> np.ndarray:
    """(T, n, K) residuals to (n, K) evidence, in which only the patches that are telling count.

    In a `generic` space, which knows no mean face, all faces tell somewhat for everybody. A
    logarithm would squeeze the right person's lead over that, so a root takes its place.
    """
    excess = np.log(residuals)
    excess *= -1 / chance[:, 1]
    excess -= chance[:, 0] / chance[:, 1] + TELLING_AT
    # softplus, written so that exp() neither overflows nor goes denormal
    soft = np.clip(excess, -20, 20)
    np.log(np.add(np.exp(soft, out=soft), 1, out=soft), out=soft)
    total = over_patches(np.maximum(soft, excess, out=soft), weights)
    return 2 * np.sqrt(total) if generic else np.log(total + 0.01)


def as_score(match: np.ndarray) -> np.ndarray:
    """A match as a candidate's score, from 0 to 1, in the same order."""
    positive = np.logaddexp(0, match)
    return positive / (positive + 4)

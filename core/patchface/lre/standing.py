"""How far a person stands above the rest of the gallery for one probe, in standard deviations.

Eq. 11 sums to one, so it gives a stranger to somebody. Strangers are rejected on this instead.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from patchface.stored import stored

PILOT_PEOPLE = 48


@dataclass(frozen=True)
class Prior:
    """What non-matches score, for when the gallery has too few people to show it."""

    mean: float = stored("mean")
    mean_weight: float = stored("mean_weight")  # in people
    deviation: float = stored("deviation")
    deviation_weight: float = stored("deviation_weight")

    def measured(self, scores: np.ndarray) -> Self:
        """With the deviation of (K, K) scores, of one face of each of K people against them all.

        The prior fades as people are enrolled. Were it off, matches would drift from the threshold.
        """
        others = scores[~np.eye(len(scores), dtype=bool)].reshape(len(scores), -1)
        usual = float(np.median(others.std(axis=1, ddof=1)))
        return replace(self, deviation=max(usual, self.deviation / 5))


def standardised(
    scores: np.ndarray, cohort: np.ndarray, absent: np.ndarray, prior: Prior
) -> np.ndarray:
    """(n, K) scores in deviations above the cohort's.

    The cohort loses the best person, who may be the probe's own, and any who count as `absent`.
    """
    others = cohort & ~absent
    others[np.arange(len(scores)), np.where(absent, -np.inf, scores).argmax(axis=1)] = False
    count = others.sum(axis=1, keepdims=True)
    weight = count + prior.mean_weight
    mean = ((scores * others).sum(axis=1, keepdims=True) + prior.mean * prior.mean_weight) / weight
    scatter = ((scores - mean) ** 2 * others).sum(axis=1, keepdims=True)
    variance = (scatter + prior.deviation**2 * prior.deviation_weight) / (
        np.maximum(count - 1, 0) + prior.deviation_weight
    )
    # The mean of a few people is itself uncertain.
    return (scores - mean) / np.sqrt(variance * (1 + 1 / np.maximum(weight, 1)))

"""Absolute evidence for each person, on a scale that galleries share.

Eq. 11 sums to one, so it gives a stranger to somebody. A match here is instead how far a person
stands above the rest of the gallery for this probe, in standard deviations.
"""

from dataclasses import dataclass

import numpy as np

# A patch counts for a person once it is about this many deviations closer than chance. Below
# that it counts for almost nothing, so a covered patch cannot speak against the right person.
TELLING_AT = 2.5


@dataclass(frozen=True)
class Prior:
    """What non-matches score, for when the gallery has too few people to show it."""

    mean: float
    mean_weight: float  # in people
    deviation: float
    deviation_weight: float


# The patches' level varies from one camera to the next, so their means are set high, and count
# only where nobody else is enrolled.
PIXEL_PRIOR = Prior(mean=1.0, mean_weight=1e-3, deviation=0.2, deviation_weight=6)
GRADIENT_PRIOR = Prior(mean=-0.2, mean_weight=1e-3, deviation=0.4, deviation_weight=6)
GENERIC_GRADIENT_PRIOR = Prior(mean=1.9, mean_weight=1e-3, deviation=0.5, deviation_weight=6)
EMBEDDING_PRIOR = Prior(mean=0.12, mean_weight=4, deviation=0.095, deviation_weight=16)


def pixel_evidence(residuals: np.ndarray, chance: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(T, n, K) residuals, (K, 2) chance levels and (T, n) weights to (n, K) evidence.

    Raw patches differ too much in level to be judged one by one, so this is their weighted mean.
    """
    return -over_patches(np.log(residuals), weights) - chance[:, 0]


def gradient_evidence(
    residuals: np.ndarray, chance: np.ndarray, weights: np.ndarray, generic: bool
) -> np.ndarray:
    """As `pixel_evidence`, but only the patches that are telling count.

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


def over_patches(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The (n, K) sums of (T, n, K) values under (T, n) weights."""
    return (weights.T[:, None, :] @ values.swapaxes(0, 1))[:, 0]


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


def as_score(match: np.ndarray) -> np.ndarray:
    """A match as a candidate's score, from 0 to 1, in the same order."""
    positive = np.logaddexp(0, match)
    return positive / (positive + 4)

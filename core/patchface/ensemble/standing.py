"""How far a person stands above a stranger's score for one probe, in standard deviations."""

from dataclasses import dataclass

import numpy as np

from patchface.stored import stored


@dataclass(frozen=True)
class Prior:
    """How non-matches score. The gallery's other people correct it, the more the more they are."""

    mean: float = stored("mean")
    mean_weight: float = stored("mean_weight")  # in people
    deviation: float = stored("deviation")
    deviation_weight: float = stored("deviation_weight")
    # Whoever scores this many deviations above the rest may be the same person under another name.
    # A plain choice.
    namesake_from: float = stored("namesake_from", 3.0)
    # A gallery of lookalikes overrules the prior: the mean is never taken to be lower than theirs
    # by more than so many deviations and standard errors. Plain choices.
    slack: float = stored("slack", 0.5)
    standard_errors: float = stored("standard_errors", 2.5)


def standing(scores: np.ndarray, cohort: np.ndarray, prior: Prior) -> np.ndarray:
    """(n, K) scores in deviations above the non-matches among the (n, K) `cohort`."""
    others, rows = cohort.copy(), np.arange(len(scores))
    others[rows, np.where(cohort, scores, -np.inf).argmax(axis=1)] = False  # It may be the person.
    # The prior has two votes in the median, so that a lone namesake cannot be the middle.
    voters = np.hstack(
        [np.where(others, scores, np.inf), np.full((len(scores), 2), prior.mean, "f4")]
    )
    median = np.sort(voters, axis=1)[rows, (others.sum(axis=1) + 1) // 2]
    others &= scores < median[:, None] + prior.namesake_from * prior.deviation

    count = others.sum(axis=1, keepdims=True, dtype=np.float32)
    total = (scores * others).sum(axis=1, keepdims=True)
    scatter = ((scores - total / np.maximum(count, 1)) ** 2 * others).sum(axis=1, keepdims=True)
    mean = (total + prior.mean * prior.mean_weight) / (count + prior.mean_weight)
    least = total / np.maximum(count, 1) - prior.deviation * (
        prior.slack + prior.standard_errors / np.sqrt(np.maximum(count, 1))
    )
    mean = np.where(count > 0, np.maximum(mean, least), mean)
    variance = (scatter + prior.deviation**2 * prior.deviation_weight) / (
        np.maximum(count - 1, 0) + prior.deviation_weight
    )
    return (scores - mean) / np.sqrt(variance)

"""Finds the samples under a name that show somebody else, even if there are several of them."""

import numpy as np

# A plain choice. Few true photos fall under this share of the usual cosine, and most strangers do.
LEAST_SHARE = 0.42
LEAST_CORE = 3


def outsiders(vectors: np.ndarray) -> np.ndarray:
    """(M,): which of one person's (M, d) unit vectors lie apart from the majority."""
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, np.nan)
    if len(vectors) <= LEAST_CORE:
        return np.zeros(len(vectors), bool)
    linked = ~(cosines < LEAST_SHARE * np.median(np.nanmax(cosines, axis=1)))
    # The sample that is nearest to most others belongs to the majority, if there is one.
    core = linked[np.nanmedian(cosines, axis=1).argmax()]
    if core.sum() < max(LEAST_CORE, (len(vectors) + 1) // 2):
        return np.zeros(len(vectors), bool)
    to_core = np.nanmean(cosines[:, core], axis=1)
    return to_core < LEAST_SHARE * np.median(to_core[core])

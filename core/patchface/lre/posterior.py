"""The paper's beliefs about a patch: who it shows, and whether it shows a face at all."""

import numpy as np

# exp() of less than this is a denormal float32, which the CPU handles a hundred times slower.
EXPONENT_FLOOR = -60


def patch_posteriors(residuals: np.ndarray) -> np.ndarray:
    """Eq. 11 over the last axis of the squared residuals, with delta a tenth of the smallest."""
    nearest = residuals.min(axis=-1, keepdims=True)
    likelihood = np.exp(np.maximum((nearest - residuals) / (0.1 * nearest), EXPONENT_FLOOR))
    return likelihood / likelihood.sum(axis=-1, keepdims=True)


def relative_gfc(generic_residuals: np.ndarray, as_printed: bool) -> np.ndarray:
    """Section 4.1's GFC of (T, n) squared residuals, against each probe's own mean.

    The printed scale, 0.05 mean^2, is so sharp that one patch takes nearly all the weight.
    """
    squared = generic_residuals.astype(np.float64)
    mean = squared.mean(axis=0)
    if as_printed:
        return np.exp((squared.min(axis=0) - squared) / (0.05 * mean**2))
    return np.exp(-squared / mean)

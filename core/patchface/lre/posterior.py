"""The paper's beliefs: who a patch shows, whether it shows a face at all, and the vote."""

import numpy as np

DELTA_SHARE = 0.1  # Section 5.1.2: delta is this share of the smallest squared residual
PRINTED_GFC_SCALE = 0.05  # Section 4.1
# exp() of less than this is a denormal float32, which the CPU handles a hundred times slower.
EXPONENT_FLOOR = -60


def patch_posteriors(residuals: np.ndarray, delta_share: float = DELTA_SHARE) -> np.ndarray:
    """Eq. 11, over the last axis of the squared residuals."""
    nearest = residuals.min(axis=-1, keepdims=True)
    exponent = (nearest - residuals) / (delta_share * nearest)
    likelihood = np.exp(np.maximum(exponent, EXPONENT_FLOOR))
    return likelihood / likelihood.sum(axis=-1, keepdims=True)


def over_patches(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Eq. 12: the (n, K) sums of (T, n, K) values under (T, n) weights."""
    return (weights.T[:, None, :] @ values.swapaxes(0, 1))[:, 0]


def mean_scaled_gfc(generic_residuals: np.ndarray) -> np.ndarray:
    """Section 4.1's GFC of (T, n) squared residuals, with each probe's own mean as the scale."""
    squared = generic_residuals.astype(np.float64)
    return np.exp(-squared / squared.mean(axis=0))


def printed_gfc(generic_residuals: np.ndarray, scale: float = PRINTED_GFC_SCALE) -> np.ndarray:
    """With the scale as printed, which is so sharp that one patch takes nearly all the weight."""
    squared = generic_residuals.astype(np.float64)
    return np.exp((squared.min(axis=0) - squared) / (scale * squared.mean(axis=0) ** 2))


def adaptive_weights(alpha: np.ndarray, gfc: np.ndarray, fading: float) -> np.ndarray:
    """Eq. 36: (T, n) weights, from (T,) learned ones that fade by the power q, and the GFC."""
    return alpha[:, None] ** fading * gfc

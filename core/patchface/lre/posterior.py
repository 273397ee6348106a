"""From residuals to beliefs: who a patch shows, and whether it shows a face at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from patchface.lre.patches import Layout

# exp() of less than this is a denormal float32, which the CPU handles a hundred times slower.
EXPONENT_FLOOR = -60
# Strangeness, in deviations of clean patches, at which a patch is as likely covered as not.
COVERED_AT = 1.1
COVER_SHARPNESS = 3.5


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
        # Eq. 31 as printed gives the name r^2 to the plain norm.
        norms = np.sqrt(squared)
        return np.exp(np.maximum(-norms / (0.05 * norms.mean(axis=0) ** 2), -700))
    return np.exp(-squared / mean)


def strangeness(generic_residuals: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Large for a patch far from the generic face, or near its mean but in no face's direction.

    The first catches sunglasses and flat paint; the second, cloth and noise.
    """
    return np.log(generic_residuals) + np.log(generic_residuals / (totals + 1e-7))


@dataclass(frozen=True)
class CleanPatches:
    """How strange each patch of an uncovered face is, to judge a probe's by."""

    mean: np.ndarray  # (T, 1)
    deviation: np.ndarray  # (T, 1)
    pooling: np.ndarray  # (T, T)

    @classmethod
    def measured(cls, strange: np.ndarray, layout: Layout, by_place: bool) -> Self:
        """From (T, n) strangeness of gallery faces. A few faces only give each scale's level."""
        groups = np.arange(len(strange)) if by_place else np.unique_inverse(layout.scale)[1]
        # Quantiles, so that some covered photos in the gallery do not make covers look usual.
        low, middle, high = np.array(
            [np.quantile(strange[groups == group], [0.1, 0.4, 0.7]) for group in np.unique(groups)]
        )[groups].T[:, :, None]
        deviation = np.maximum((high - low) / 1.8, 0.1)
        pooling = 0.3 * np.eye(len(strange)) + 0.7 * layout.neighbourhoods()
        return cls(*(part.astype(np.float32) for part in (middle + deviation / 4, deviation, pooling)))

    def gfc(self, strange: np.ndarray) -> np.ndarray:
        """(T, n) absolute GFC. Covers are larger than patches, so neighbours have a say."""
        deviations = self.pooling @ np.clip((strange - self.mean) / self.deviation, -3, 5)
        return expit(COVER_SHARPNESS * (COVERED_AT - deviations))

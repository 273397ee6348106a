"""Gradient-orientation features, which change little with light and with small shifts."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from patchface.stored import stored


@dataclass(frozen=True)
class Gradients:
    """The defaults are plain choices."""

    orientations: int = stored("orientations", 8)
    cell: int = stored("cell", 4)  # in pixels
    pool_deviation: float = stored("pool_deviation", 0.45)  # in cells
    # In deviations. Far tails would be subnormal numbers, which multiply slowly.
    pool_reach: float = stored("pool_reach", 4.0)
    contrast_deviation: float = stored("contrast_deviation", 4.0)  # in pixels
    # A share of the image's mean gradient, which keeps the noise of flat regions small.
    contrast_floor: float = stored("contrast_floor", 0.3)
    rounding_noise: float = stored("rounding_noise", 1e-3)

    def of(self, grey: np.ndarray) -> np.ndarray:
        """(h, w) in 0..255 to one mean-free value for each orientation and cell."""
        root = np.sqrt(grey)
        across = cv2.Sobel(root, -1, 1, 0, ksize=1, borderType=cv2.BORDER_REPLICATE)
        down = cv2.Sobel(root, -1, 0, 1, ksize=1, borderType=cv2.BORDER_REPLICATE)
        strength, angle = cv2.cartToPolar(across, down)
        strength[strength < self.rounding_noise] = 0
        contrast = cv2.GaussianBlur(strength, (0, 0), self.contrast_deviation)
        strength /= contrast + self.contrast_floor * strength.mean() + self.rounding_noise

        # A gradient is shared between the two orientations on either side of it.
        count = self.orientations
        orientations = np.arange(count, dtype=np.float32)[:, None, None]
        offset = np.abs(angle * (count / (2 * np.pi)) - orientations)
        channels = strength * np.maximum(1 - np.minimum(offset, count - offset), 0)
        rows, columns = (_pooling(self, pixels) for pixels in grey.shape)
        cells = np.sqrt(rows @ channels @ columns.T).ravel()
        return cells - cells.mean()


@lru_cache
def _pooling(gradients: Gradients, pixels: int) -> np.ndarray:
    """(cells, pixels): Gaussian windows along one axis."""
    cells = round(pixels / gradients.cell)
    centres = (np.arange(cells)[:, None] + 0.5) * pixels / cells
    distance = (np.arange(pixels) + 0.5 - centres) / (gradients.pool_deviation * gradients.cell)
    windows = np.exp(-(distance**2) / 2) * (np.abs(distance) < gradients.pool_reach)
    return (windows / windows.sum(axis=1, keepdims=True)).astype(np.float32)

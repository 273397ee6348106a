"""Gradient-orientation features, which change little with light and with small shifts."""

from functools import lru_cache

import cv2
import numpy as np

ORIENTATIONS = 8
CELL = 4  # pixels
POOL_DEVIATION = 0.45 * CELL
CONTRAST_DEVIATION = 4.0
CONTRAST_FLOOR = 0.3  # of the image's mean gradient; keeps the noise of flat regions small
ROUNDING_NOISE = 1e-3


def gradient_features(grey: np.ndarray) -> np.ndarray:
    """(h, w) in 0..255 to one mean-free value for each orientation and cell."""
    root = np.sqrt(grey)
    across = cv2.Sobel(root, -1, 1, 0, ksize=1, borderType=cv2.BORDER_REPLICATE)
    down = cv2.Sobel(root, -1, 0, 1, ksize=1, borderType=cv2.BORDER_REPLICATE)
    strength, angle = cv2.cartToPolar(across, down)
    strength[strength < ROUNDING_NOISE] = 0
    contrast = cv2.GaussianBlur(strength, (0, 0), CONTRAST_DEVIATION)
    strength /= contrast + CONTRAST_FLOOR * strength.mean() + ROUNDING_NOISE

    # A gradient is shared between the two orientations on either side of it.
    orientations = np.arange(ORIENTATIONS, dtype=np.float32)[:, None, None]
    offset = np.abs(angle * (ORIENTATIONS / (2 * np.pi)) - orientations)
    channels = strength * np.maximum(1 - np.minimum(offset, ORIENTATIONS - offset), 0)
    cells = np.sqrt(_pooling(grey.shape[0]) @ channels @ _pooling(grey.shape[1]).T).ravel()
    return cells - cells.mean()


@lru_cache
def _pooling(pixels: int) -> np.ndarray:
    """(cells, pixels): Gaussian windows along one axis."""
    cells = round(pixels / CELL)
    centres = (np.arange(cells)[:, None] + 0.5) * pixels / cells
    distance = (np.arange(pixels) + 0.5 - centres) / POOL_DEVIATION
    # Cut off, since far tails would be subnormal numbers, which multiply slowly.
    windows = np.exp(-(distance**2) / 2) * (np.abs(distance) < 4)
    return (windows / windows.sum(axis=1, keepdims=True)).astype(np.float32)

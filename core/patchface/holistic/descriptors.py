"""Describes images without learning anything from them."""

from collections.abc import Sequence

import cv2
import numpy as np

from patchface.models.engine import Sample


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale the last axis to unit length. Rows of zeros stay so."""
    # float64, since the squares of float32 values can overflow or vanish.
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows, dtype=np.float64))[..., None]
    return np.divide(rows, lengths, out=np.zeros(rows.shape, np.float32), where=lengths > 0)


def working_shape(images: Sequence[Sample], side: int) -> tuple[int, int]:
    """The gallery's usual height and width, shrunk until neither exceeds `side`."""
    usual = np.median([image.shape[:2] for image in images], axis=0)
    height, width = np.maximum(4, np.rint(usual * min(1, side / usual.max())))
    return int(height), int(width)


def to_grey(image: Sample, shape: tuple[int, int]) -> np.ndarray:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image
    return cv2.resize(grey.astype(np.float32), shape[::-1], interpolation=cv2.INTER_AREA)

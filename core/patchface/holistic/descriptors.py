"""Turns samples into unit rows, and learns nothing from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from patchface.holistic.gradients import Gradients
from patchface.samples import Sample
from patchface.stored import stored


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale the last axis to unit length. Rows of zeros stay so."""
    # In float64, since the squares of float32 values can overflow or vanish.
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows, dtype=np.float64))[..., None]
    return np.divide(rows, lengths, out=np.zeros(rows.shape, np.float32), where=lengths > 0)


@dataclass(frozen=True)
class Describer:
    # The (height, width) that images are resized to, or the (length,) of a vector.
    shape: tuple[int, ...] = stored("shape")
    gradients: Gradients | None = stored("gradients", None)
    flat: float = stored("flat", 1e-4)  # Pixels that vary less show nothing. A plain choice.

    @classmethod
    def for_images(cls, images: Sequence[Sample], side: int, *, gradients: bool) -> Self:
        """Works at the gallery's usual height and width, shrunk until neither exceeds `side`."""
        usual = np.median([image.shape[:2] for image in images], axis=0)
        shape = np.maximum(Gradients().cell, np.rint(usual * min(1, side / usual.max())))
        return cls(tuple(map(int, shape)), Gradients() if gradients else None)

    @property
    def takes_images(self) -> bool:
        return len(self.shape) == 2

    @property
    def length(self) -> int:
        return self._row(np.zeros(self.shape, np.float32)).size

    def describe(self, samples: Sequence[Sample]) -> np.ndarray:
        """(n, length). A sample that shows nothing gives zeros."""
        if len(samples) == 0:
            return np.empty((0, self.length), np.float32)
        return unit_rows(np.stack([self._row(sample) for sample in samples]))

    def signatures(self, descriptors: np.ndarray) -> np.ndarray:
        """Rows whose cosine means likeness. By raw pixels, even a flat image is like any face."""
        if self.gradients or not self.takes_images:
            return descriptors
        centred = descriptors - descriptors.mean(axis=1, keepdims=True)
        return unit_rows(centred * (np.linalg.norm(centred, axis=1, keepdims=True) > self.flat))

    def grey(self, image: Sample) -> np.ndarray:
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image
        return cv2.resize(grey.astype(np.float32), self.shape[::-1], interpolation=cv2.INTER_AREA)

    def _row(self, sample: Sample) -> np.ndarray:
        if not self.takes_images:
            return sample
        grey = self.grey(sample)
        return self.gradients.of(grey) if self.gradients else grey.ravel()

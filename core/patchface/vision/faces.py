"""Faces as they are found, answered for and stored.

Coordinates are continuous: the first pixel spans 0 to 1, so scaling a point is a multiplication.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

FaceChoice = Literal["largest", "center"] | int | None


class Box(NamedTuple):
    """In pixels of the upright upload, and inside it."""

    x: int
    y: int
    width: int
    height: int

    @property
    def area(self) -> int:
        return self.width * self.height


@dataclass(frozen=True)
class Detection:
    corners: np.ndarray  # (2, 2): top left and bottom right, which may lie outside the image
    placement: np.ndarray  # (2, 3): pixels of the aligned face -> pixels of the image
    probability: float

    def moved(self, transform: np.ndarray) -> "Detection":
        """The same face, after a (2, 3) similarity has been applied to its image."""
        linear, shift = transform[:, :2], transform[:, 2]
        centre = linear @ self.corners.mean(axis=0) + shift
        half = (self.corners[1] - self.corners[0]) / 2 * np.hypot(*linear[:, 0])
        placement = linear @ self.placement
        placement[:, 2] += shift
        return Detection(np.array([centre - half, centre + half]), placement, self.probability)

    def box(self, size: tuple[int, int]) -> Box:
        (left, top), (right, bottom) = np.rint(self.corners).clip(0, size).astype(int).tolist()
        return Box(left, top, right - left, bottom - top)


@dataclass(frozen=True)
class Face:
    sample: np.ndarray  # a photo's aligned face, (112, 112, 3) uint8 RGB, or the crop itself
    box: Box
    transform: np.ndarray  # (2, 3): fractions of the sample -> pixels of the upright upload
    probability: float  # the detector's; 1 for a crop


@dataclass(frozen=True)
class StoredFace:
    data: bytes  # a PNG with no metadata: the crop, or the aligned face inside a margin
    digest: str  # SHA-256 of the upright upload's pixels
    detector: str | None  # what aligned it; None for a crop
    box: tuple[int, int, int, int]

"""Faces as they are found, answered for and stored.

Coordinates are continuous: the first pixel spans 0 to 1, so scaling a point is a multiplication.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from patchface.vision.align import TEMPLATE
from patchface.vision.quality import Quality

FaceChoice = Literal["largest", "center"] | int | None
# Two boxes show one face when they share this much of the smaller one.
SAME_FACE_OVERLAP = 0.5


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
    """A face as a detector sees it. Its box may reach outside the image."""

    centre: np.ndarray  # (2,): of the box
    extent: np.ndarray  # (2,): the box's width and height, were the head upright
    placement: np.ndarray  # (2, 3): pixels of the aligned face -> pixels of the image
    probability: float
    landmarks: np.ndarray | None = None  # (5, 2), from a detector that sees them

    @property
    def points(self) -> np.ndarray:
        """(5, 2): the landmarks, or else where the alignment expects them."""
        if self.landmarks is not None:
            return self.landmarks
        return TEMPLATE @ self.placement[:, :2].T + self.placement[:, 2]

    @property
    def tilt(self) -> float:
        """In degrees, clockwise."""
        return math.degrees(math.atan2(self.placement[1, 0], self.placement[0, 0]))

    def moved(self, transform: np.ndarray) -> "Detection":
        """The same face, after a (2, 3) transform has been applied to its image."""
        linear, shift = transform[:, :2], transform[:, 2]
        placement = linear @ self.placement
        placement[:, 2] += shift
        extent = self.extent * math.hypot(*linear[:, 0])
        landmarks = None if self.landmarks is None else self.landmarks @ linear.T + shift
        centre = linear @ self.centre + shift
        return Detection(centre, extent, placement, self.probability, landmarks)

    def box(self, size: tuple[int, int]) -> Box:
        sideways = math.sin(math.radians(self.tilt)) ** 2
        half = ((1 - sideways) * self.extent + sideways * self.extent[::-1]) / 2
        corners = np.rint([self.centre - half, self.centre + half]).clip(0, size)
        (left, top), (right, bottom) = corners.astype(int).tolist()
        return Box(left, top, right - left, bottom - top)


def blend(faces: Sequence[Detection]) -> Detection:
    """Several sightings of one face as one, in which the surer ones count more."""
    probabilities = np.array([face.probability for face in faces])
    weights = probabilities**8 / np.sum(probabilities**8)
    return Detection(
        weights @ [face.centre for face in faces],
        weights @ [face.extent for face in faces],
        (weights @ [face.placement.ravel() for face in faces]).reshape(2, 3),
        float(weights @ probabilities),
        (weights @ [face.points.ravel() for face in faces]).reshape(5, 2),
    )


def distinct(faces: Sequence[Detection]) -> list[Detection]:
    """The surest sighting of each face, surest first."""
    ranked = sorted(faces, key=lambda face: -face.probability)
    centres, extents = (np.array([getattr(f, n) for f in ranked]) for n in ("centre", "extent"))
    return [ranked[group[0]] for group in overlapping(centres, extents)]


def overlapping(centres: np.ndarray, extents: np.ndarray) -> Iterator[np.ndarray]:
    """Group (n, 2) boxes, given best first: each group is a box and those that repeat it."""
    rest = np.arange(len(centres))
    low, high = centres - extents / 2, centres + extents / 2
    while len(rest):
        common = np.minimum(high[rest], high[rest[0]]) - np.maximum(low[rest], low[rest[0]])
        areas = extents[rest].prod(axis=1)
        # A speck inside a large face, however sure, never stands in for it.
        smaller = np.maximum(np.minimum(areas, areas[0]), areas / 4)
        repeats = common.clip(0).prod(axis=1) >= SAME_FACE_OVERLAP * smaller
        repeats[0] = True
        yield rest[repeats]
        rest = rest[~repeats]


@dataclass(frozen=True)
class Face:
    sample: np.ndarray  # a photo's aligned face, (112, 112, 3) uint8 RGB, or the crop itself
    box: Box
    transform: np.ndarray  # (2, 3): fractions of the sample -> pixels of the upright upload
    probability: float  # the detector's; 1 for a crop
    image_size: tuple[int, int]  # the upright upload's width and height
    quality: Quality
    # (5, 2): the eyes, the nose's tip and the mouth's corners, as TEMPLATE. None for a crop.
    landmarks: np.ndarray | None = None


@dataclass(frozen=True)
class StoredFace:
    data: bytes  # a PNG with no metadata: the crop, or the aligned face inside a margin
    digest: str  # SHA-256 of the upright upload's pixels
    detector: str | None  # what aligned it; None for a crop
    box: tuple[int, int, int, int]

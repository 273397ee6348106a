"""What patches are cut from. In the paper, that is a face's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from patchface.lre.parallel import map_slices
from patchface.samples import Sample
from patchface.stored import stored

Size = tuple[int, int]  # width, height
FACES_AT_ONCE = 128


class Features(Protocol):
    def of(self, faces: Sequence[Sample]) -> np.ndarray:
        """(n, features)."""


@dataclass(frozen=True)
class Pixels:
    size: Size = stored("size")

    def of(self, faces: Sequence[Sample]) -> np.ndarray:
        """(n, height * width + 1). The last column is zero, and pads the smaller patches."""
        features = np.zeros((len(faces), self.size[0] * self.size[1] + 1), np.float32)
        for row, face in zip(features, faces, strict=True):
            row[:-1] = grey_at(face, self.size).ravel()
        return features


def extract(features: Features, faces: Sequence[Sample]) -> np.ndarray:
    return np.concatenate(
        map_slices(lambda part: features.of(faces[part]), len(faces), FACES_AT_ONCE)
    )


def working_size(faces: Sequence[Sample], side: int | None) -> Size:
    """The gallery's usual shape, with the area of `side` squared or else its own, within bounds."""
    height, width = np.median([face.shape[:2] for face in faces], axis=0)
    side = side or int(np.clip(np.ceil(np.sqrt(height * width)), 32, 192))
    stretch = np.sqrt(np.clip(width / height, 0.5, 2))
    return round(side * stretch), round(side / stretch)


def grey_at(face: Sample, size: Size) -> np.ndarray:
    face = np.ascontiguousarray(face)
    grey = face if face.ndim == 2 else cv2.cvtColor(face, cv2.COLOR_RGB2GRAY)
    interpolation = cv2.INTER_AREA if grey.shape[1] >= size[0] else cv2.INTER_LINEAR
    return cv2.resize(grey.astype(np.float32), size, interpolation=interpolation)

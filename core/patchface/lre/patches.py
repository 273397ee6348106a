"""Where the patches lie (Section 2.2), and how they are cut out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.lre.features import Size
from patchface.stored import stored

# The paper's five shapes of 225 pixels run from 5x45 to 45x5. Other areas stay within 1:4.
PAPER_AREA = 225
PAPER_WIDTHS = (5, 9, 15, 25, 45)


@dataclass(frozen=True)
class Layout:
    boxes: np.ndarray = stored("boxes")  # (T, 4): x, y, width, height, in fractions of the face
    index: np.ndarray = stored("index")  # (T, D): into the features; -1 is the zero that pads
    scale: np.ndarray = stored("scale")  # (T,): patches of one scale have comparable contents

    def select(self, patches: np.ndarray | slice) -> Self:
        return type(self)(self.boxes[patches], self.index[patches], self.scale[patches])

    def cut(self, features: np.ndarray) -> np.ndarray:
        """(n, features) to (T, n, D), each patch of unit length unless it is blank."""
        return unit(np.take(features, self.index, axis=1).transpose(1, 0, 2))


def neighbourhoods(boxes: np.ndarray) -> np.ndarray:
    """(T, T) averages: row t weighs each patch by how much of it lies near patch t."""
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    spread = boxes[:, None, 2:] ** 2 + boxes[None, :, 2:] ** 2
    nearness = np.exp(-2 * ((centres[:, None] - centres) ** 2 / spread).sum(axis=2))
    nearness = np.where(nearness > 1e-3, nearness, 0) / spread.sum(axis=2)
    return (nearness / nearness.sum(axis=1, keepdims=True)).astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[..., None]


def random_layout(
    size: Size, count: int, areas: tuple[int, ...], rng: np.random.Generator
) -> Layout:
    """Rectangles of pixels, of random shape and place."""
    face_width, face_height = size
    scale = rng.integers(len(areas), size=count)
    boxes = np.empty((count, 4))
    index = np.full((count, max(areas)), -1)
    for patch, area in enumerate(np.array(areas)[scale]):
        width = min(_random_width(area, rng), face_width)
        height = min(area // width, face_height)
        x, y = rng.integers(face_width - width + 1), rng.integers(face_height - height + 1)
        boxes[patch] = x, y, width, height
        pixels = np.arange(y, y + height)[:, None] * face_width + np.arange(x, x + width)
        index[patch, : pixels.size] = pixels.ravel()
    return Layout(boxes / (size * 2), index, scale)


def _random_width(area: int, rng: np.random.Generator) -> int:
    if area == PAPER_AREA:
        return int(rng.choice(PAPER_WIDTHS))
    return round(np.sqrt(area * 4 ** rng.uniform(-1, 1)))

"""Where the patches lie (Section 2.2), and how they are cut out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.lre.features import ORIENTATIONS, Size, cell_grids

# The paper's five shapes of 225 pixels run from 5x45 to 45x5. Other areas stay within 1:4.
PAPER_AREA = 225
PAPER_WIDTHS = (5, 9, 15, 25, 45)
PATCH_CELLS = 4
# Distance between neighbouring patches at each scale, in cells.
STRIDES = (3.4, 2.5, 2.0)


@dataclass(frozen=True)
class Layout:
    boxes: np.ndarray  # (T, 4): x, y, width, height, in fractions of the face
    index: np.ndarray  # (T, D): positions in a face's features; -1 is the zero that pads
    scale: np.ndarray  # (T,): patches of one scale have comparable contents

    def select(self, patches: np.ndarray | slice) -> Self:
        return type(self)(self.boxes[patches], self.index[patches], self.scale[patches])

    def cut(self, features: np.ndarray) -> np.ndarray:
        """(n, features) to (T, n, D), each patch of unit length unless it is blank."""
        return unit(np.take(features, self.index, axis=1).transpose(1, 0, 2))

    def neighbourhoods(self) -> np.ndarray:
        """(T, T) averages: row t weighs each patch by how much of it lies near patch t."""
        centres = self.boxes[:, :2] + self.boxes[:, 2:] / 2
        spread = self.boxes[:, None, 2:] ** 2 + self.boxes[None, :, 2:] ** 2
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


def covering_layout(size: Size) -> Layout:
    """Squares of gradient cells that tile the whole face at every scale."""
    boxes, index, scales, offset = [], [], [], 0
    for scale, ((columns, rows), stride) in enumerate(zip(cell_grids(size), STRIDES, strict=True)):
        grid = offset + np.arange(ORIENTATIONS * rows * columns).reshape(-1, rows, columns)
        offset += grid.size
        for y in _starts(rows, stride):
            for x in _starts(columns, stride):
                boxes.append(np.array([x, y, PATCH_CELLS, PATCH_CELLS]) / ((columns, rows) * 2))
                index.append(grid[:, y : y + PATCH_CELLS, x : x + PATCH_CELLS].ravel())
                scales.append(scale)
    return Layout(np.array(boxes), np.array(index), np.array(scales))


def _random_width(area: int, rng: np.random.Generator) -> int:
    if area == PAPER_AREA:
        return int(rng.choice(PAPER_WIDTHS))
    return round(np.sqrt(area * 4 ** rng.uniform(-1, 1)))


def _starts(cells: int, stride: float) -> np.ndarray:
    room = cells - PATCH_CELLS
    return np.linspace(0, room, round(room / stride) + 1).round().astype(int)

"""The ensemble's features, which are grids of gradient orientations, and the patches on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from patchface.lre.features import Size, grey_at
from patchface.lre.patches import Layout
from patchface.samples import Sample
from patchface.stored import stored

# Plain choices, which a model holds in its layout.
PATCH_CELLS = 4
STRIDES = (3.4, 2.5, 2.0)  # between neighbouring patches at each scale, in cells


@dataclass(frozen=True)
class Gradients:
    """The defaults were chosen by `patchface evaluate --validation --no-weights`."""

    size: Size = stored("size")
    orientations: int = stored("orientations", 6)
    # A cell's side at each scale, as a share of the face's side.
    cell_shares: tuple[float, ...] = stored("cell_shares", (1 / 48, 1 / 24, 1 / 14))
    least_cells: int = stored("least_cells", PATCH_CELLS)
    # Added before the logarithm, so that sensor noise in deep shadow is not magnified.
    dark_floor: float = stored("dark_floor", 8)
    smoothing: float = stored("smoothing", 0.6)  # in pixels
    # A step in log brightness beyond this is simply "an edge": shadows cast the strongest ones.
    edge_saturation: float = stored("edge_saturation", 0.03)
    # The cosine that a gradient must make with an orientation to count for it.
    selectivity: float = stored("selectivity", 0.45)

    def of(self, faces: Sequence[Sample]) -> np.ndarray:
        """(n, features): each scale's (orientations, rows, columns) grid, one after another."""
        length = self.orientations * sum(columns * rows for columns, rows in self.grids)
        features = np.empty((len(faces), length), np.float32)
        for row, face in zip(features, faces, strict=True):
            maps = self._orientation_maps(grey_at(face, self.size))
            pooled = [(down @ maps @ across).ravel() for down, across in self._poolings]
            np.concatenate(pooled, out=row)
        return np.sqrt(features, out=features)

    @cached_property
    def grids(self) -> list[Size]:
        (width, height), least = self.size, self.least_cells
        return [
            (max(round(width / cell), least), max(round(height / cell), least))
            for cell in np.sqrt(width * height) * np.array(self.cell_shares)
        ]

    def layout(self) -> Layout:
        """Squares of cells that tile the whole face at every scale."""
        boxes, index, scales, offset = [], [], [], 0
        for scale, ((columns, rows), stride) in enumerate(zip(self.grids, STRIDES, strict=True)):
            grid = offset + np.arange(self.orientations * rows * columns).reshape(-1, rows, columns)
            offset += grid.size
            for y in _starts(rows, stride):
                for x in _starts(columns, stride):
                    boxes.append(np.array([x, y, PATCH_CELLS, PATCH_CELLS]) / ((columns, rows) * 2))
                    index.append(grid[:, y : y + PATCH_CELLS, x : x + PATCH_CELLS].ravel())
                    scales.append(scale)
        return Layout(
            np.array(boxes), np.array(index, np.min_scalar_type(offset)), np.array(scales)
        )

    def _orientation_maps(self, grey: np.ndarray) -> np.ndarray:
        """(orientations, height, width). Gradients of the logarithm do not change with exposure."""
        smooth = cv2.GaussianBlur(np.log(grey + self.dark_floor), (3, 3), self.smoothing)
        gradient = np.stack(
            [cv2.Sobel(smooth, -1, *axis, ksize=1).ravel() for axis in ((1, 0), (0, 1))]
        )
        magnitude = np.sqrt(np.einsum("ap,ap->p", gradient, gradient))
        # The small constant keeps rounding noise in a flat area from counting as a direction.
        least = self.selectivity * magnitude + 1e-4
        response = np.maximum(self._directions @ gradient - least, 0)
        return (response / (magnitude + self.edge_saturation)).reshape(-1, *grey.shape)

    @cached_property
    def _directions(self) -> np.ndarray:
        angles = np.arange(self.orientations) * 2 * np.pi / self.orientations
        return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)

    @cached_property
    def _poolings(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [
            (_tents(self.size[1], rows), _tents(self.size[0], columns).T.copy())
            for columns, rows in self.grids
        ]


def _tents(pixels: int, cells: int) -> np.ndarray:
    """(cells, pixels) overlapping averages, so that a small shift changes a cell only a little."""
    position = (np.arange(pixels) + 0.5) * cells / pixels
    weights = np.maximum(1 - np.abs(position - np.arange(cells)[:, None] - 0.5), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _starts(cells: int, stride: float) -> np.ndarray:
    room = cells - PATCH_CELLS
    return np.linspace(0, room, round(room / stride) + 1).round().astype(int)

"""What patches are cut from: a face's pixels, or its grids of gradient orientations."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from patchface.models.engine import Sample

Size = tuple[int, int]  # width, height

ORIENTATIONS = 6
# A cell's side at each scale, as a share of the face's side.
CELL_SHARES = (1 / 48, 1 / 24, 1 / 14)
MIN_CELLS = 4
# Added before the logarithm, so that sensor noise in deep shadow is not magnified.
DARK_FLOOR = 8
# A step in log brightness beyond this is simply "an edge": shadows cast the strongest ones.
EDGE_SATURATION = 0.03

_ANGLES = np.arange(ORIENTATIONS) * 2 * np.pi / ORIENTATIONS
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)
_SELECTIVITY = 0.45


def working_size(faces: Sequence[Sample], side: int | None) -> Size:
    """The gallery's usual shape, with the area of `side` squared or else its own, within bounds."""
    height, width = np.median([face.shape[:2] for face in faces], axis=0)
    side = side or int(np.clip(np.ceil(np.sqrt(height * width)), 32, 192))
    stretch = np.sqrt(np.clip(width / height, 0.5, 2))
    return round(side * stretch), round(side / stretch)


def pixel_features(faces: Sequence[Sample], size: Size) -> np.ndarray:
    """(n, height * width + 1). The last column is zero, and pads the smaller patches."""
    features = np.zeros((len(faces), size[0] * size[1] + 1), np.float32)
    for row, face in zip(features, faces, strict=True):
        row[:-1] = _grey(face, size).ravel()
    return features


def cell_grids(size: Size) -> list[Size]:
    side = np.sqrt(size[0] * size[1])
    return [
        (max(round(size[0] / cell), MIN_CELLS), max(round(size[1] / cell), MIN_CELLS))
        for cell in side * np.array(CELL_SHARES)
    ]


def gradient_features(faces: Sequence[Sample], size: Size) -> np.ndarray:
    """(n, features): each scale's (orientations, rows, columns) grid, one after another."""
    poolings = _poolings(size)
    length = sum(ORIENTATIONS * len(down) * across.shape[1] for down, across in poolings)
    features = np.empty((len(faces), length), np.float32)
    for row, face in zip(features, faces, strict=True):
        maps = _orientation_maps(_grey(face, size))
        np.concatenate([(down @ maps @ across).ravel() for down, across in poolings], out=row)
    return np.sqrt(features, out=features)


def _grey(face: Sample, size: Size) -> np.ndarray:
    face = np.ascontiguousarray(face)
    grey = face if face.ndim == 2 else cv2.cvtColor(face, cv2.COLOR_RGB2GRAY)
    interpolation = cv2.INTER_AREA if grey.shape[1] >= size[0] else cv2.INTER_LINEAR
    return cv2.resize(grey.astype(np.float32), size, interpolation=interpolation)


def _orientation_maps(grey: np.ndarray) -> np.ndarray:
    """(orientations, height, width). Gradients of the logarithm do not change with exposure."""
    smooth = cv2.GaussianBlur(np.log(grey + DARK_FLOOR), (3, 3), 0.6)
    gradient = np.stack(
        [cv2.Sobel(smooth, -1, *axis, ksize=1).ravel() for axis in ((1, 0), (0, 1))]
    )
    magnitude = np.sqrt(np.einsum("ap,ap->p", gradient, gradient))
    # The small constant keeps rounding noise in a flat area from counting as a direction.
    response = np.maximum(_DIRECTIONS @ gradient - (_SELECTIVITY * magnitude + 1e-4), 0)
    return (response / (magnitude + EDGE_SATURATION)).reshape(ORIENTATIONS, *grey.shape)


@cache
def _poolings(size: Size) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (_tents(size[1], rows), _tents(size[0], columns).T.copy())
        for columns, rows in cell_grids(size)
    ]


def _tents(pixels: int, cells: int) -> np.ndarray:
    """(cells, pixels) overlapping averages, so that a small shift changes a cell only a little."""
    position = (np.arange(pixels) + 0.5) * cells / pixels
    weights = np.maximum(1 - np.abs(position - np.arange(cells)[:, None] - 0.5), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)

"""Aligned faces as poor cameras and covers would show them, to learn what those do to a vector.

The ranges are plain choices. None of these is what a benchmark protocol does to its probes.
"""

import cv2
import numpy as np

from patchface.vision.align import FACE_SIZE, warp, window
from patchface.vision.colour import as_grey, as_rgb


def shrunk(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _through_camera(face, int(rng.integers(18, 34)), noise=2, rng=rng)


def dark(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    dim = as_rgb(as_grey(face)) * rng.uniform(0.3, 0.8)
    return _through_camera(dim, int(rng.integers(28, 56)), noise=rng.uniform(3, 7), rng=rng)


def soft(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    across, down = rng.uniform(1.5, 4.5, 2)
    return cv2.GaussianBlur(face, (0, 0), sigmaX=across, sigmaY=down)


def smeared(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Past recognition."""
    return cv2.GaussianBlur(face, (0, 0), rng.uniform(5.5, 9))


def sunglasses(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    axes, row = rng.integers([14, 10], [19, 15]).tolist(), int(rng.integers(51, 56))
    shape = np.zeros(face.shape[:2], np.uint8)
    for column in (37, 75):
        cv2.ellipse(shape, (column, row), axes, 0, 0, 360, 255, cv2.FILLED)
    cv2.line(shape, (14, row - 5), (98, row - 5), 255, int(rng.integers(1, 4)))
    face = _painted(face, shape, np.full(3, rng.uniform(5, 45)), rng)
    glint = rng.integers([-8, -6, 0], [9, 7, 5]).tolist()
    for column in (37, 75) if rng.random() < 0.4 else ():
        cv2.circle(face, (column + glint[0], row + glint[1]), glint[2], (235,) * 3, cv2.FILLED)
    return face


def blot(face: np.ndarray, rng: np.random.Generator, row: int) -> np.ndarray:
    """Something of any colour across the face, such as a hand or a visor."""
    centre, axes = rng.normal([56, row], 3).tolist(), rng.uniform([72, 26], [120, 44]).tolist()
    shape = cv2.ellipse(
        np.zeros(face.shape[:2], np.uint8), (centre, axes, rng.normal(0, 5)), 255, -1
    )
    return _painted(face, shape, rng.uniform(0, 255, 3), rng)


def mask(face: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From a mask that rises over the nose to a scarf that lies straight across."""
    top, droop, half = rng.integers([56, 0, 34], [86, 16, 58]).tolist()
    side = [(0, top), (half, top + droop), (half - 4, 100), (half - rng.integers(4, 26), 114)]
    outline = [(56 + x, y) for x, y in side] + [(56 - x, y) for x, y in side[::-1]]
    shape = cv2.fillPoly(np.zeros(face.shape[:2], np.uint8), [np.array(outline)], 255)
    return _painted(face, shape, rng.uniform(15, 235) + rng.normal(0, 20, 3), rng)


def _through_camera(
    face: np.ndarray, side: int, noise: float, rng: np.random.Generator
) -> np.ndarray:
    """Few pixels, sensor noise, JPEG, and the poor alignment that comes of them."""
    small = cv2.resize(face.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)
    small = (small + rng.normal(0, noise, (side, side, 1))).clip(0, 255).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 90))])
    small = np.pad(
        np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), [(4, 4), (4, 4), (0, 0)], "edge"
    )
    placement = np.column_stack([np.eye(2) * side / FACE_SIZE, rng.normal(4, 0.3, 2)])
    return warp(
        small, window(placement, FACE_SIZE, rng.normal(1, 0.02), rng.normal(0, 2)), FACE_SIZE
    )


def _painted(
    face: np.ndarray, shape: np.ndarray, colour: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    # Cloth has a shade, folds that mostly run across, and sometimes a pattern.
    pleats = int(rng.integers(6, 30)), int(rng.integers(2, 7))
    layers = [((3, 3), 0.25), (pleats, 0.25), ((24, 24), 0.3)]
    folds = [
        cv2.resize(rng.normal(0, most * rng.random() ** 2, cells), face.shape[:2])
        for cells, most in layers
    ]
    texture = colour + np.maximum(colour, 80) * np.sum(folds, axis=0)[..., None]
    cover = cv2.GaussianBlur(shape, (0, 0), 0.8)[..., None] / 255
    return (face + cover * (texture - face)).clip(0, 255).astype(np.uint8)

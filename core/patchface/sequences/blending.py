"""Lays frames of one pose over each other, which gives a face with less noise than any of them."""

from collections.abc import Sequence

import cv2
import numpy as np

from patchface.vision.align import FACE_SIZE
from patchface.vision.colour import as_grey

FIT_STEPS, FIT_TOLERANCE, FIT_BLUR = 12, 1e-3, 3
# From pixels of a face at half its size, on which the fit is made, to its own.
DOUBLED = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])


def blended(faces: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """A detector places each frame a little differently, which would blur a plain mean.

    So each is fitted to the first, and all are then moved to where they lay on average.
    """
    first = _halved(faces[0])
    moves = [np.eye(3), *(_move(first, _halved(face)) for face in faces[1:])]
    from_mean = np.linalg.inv(np.average(moves, axis=0, weights=weights))
    laid = [
        cv2.warpAffine(
            face,
            (move @ from_mean)[:2],
            (FACE_SIZE, FACE_SIZE),
            flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for face, move in zip(faces, moves, strict=True)
    ]
    return np.rint(np.average(laid, axis=0, weights=weights)).astype(np.uint8)


def _halved(face: np.ndarray) -> np.ndarray:
    half = cv2.resize(as_grey(face), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return half.astype(np.float32)


def _move(first: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(3, 3): from a point of the first face to the same point of the other."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, FIT_STEPS, FIT_TOLERANCE)
    start, everywhere = np.eye(2, 3, dtype=np.float32), np.ones(other.shape, np.uint8)
    try:
        _, move = cv2.findTransformECC(
            first, other, start, cv2.MOTION_AFFINE, until, everywhere, FIT_BLUR
        )
    except cv2.error:  # The fit diverged, so the detector's placing stands.
        return np.eye(3)
    return DOUBLED @ np.vstack([move, [0, 0, 1]]) @ np.linalg.inv(DOUBLED)

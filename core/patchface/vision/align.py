"""The 112x112 template that every face is aligned to, and the warps onto it."""

import math

import cv2
import numpy as np

from patchface.vision.colour import as_rgb

FACE_SIZE = 112
# A warp that steps over more pixels than this would alias, so it is supersampled.
MAX_PLAIN_STEP = 1.4
MAX_SUPERSAMPLING = 8
# Where SFace expects the eyes, the nose's tip and the mouth's corners, from left to right.
TEMPLATE = 0.5 + np.array(
    [
        [38.2946, 51.6963],
        [73.5318, 51.5014],
        [56.0252, 71.7366],
        [41.5493, 92.3655],
        [70.7299, 92.2041],
    ]
)


def fit_similarity(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The (2, 3) rotation, scale and shift that best take (n, 2) points to n others."""
    start, end = source @ [1, 1j], target @ [1, 1j]
    start_mean, end_mean = start.sum() / len(start), end.sum() / len(end)
    centred = start - start_mean
    turn = np.vdot(centred, end) / np.vdot(centred, centred)
    shift = end_mean - turn * start_mean
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def mirror(size: int) -> np.ndarray:
    """(3, 3): the left-to-right flip of a size x size image."""
    return np.array([[-1, 0, size], [0, 1, 0], [0, 0, 1]])


def window(placement: np.ndarray, size: int, zoom: float = 1, degrees: float = 0) -> np.ndarray:
    """The placement of a size x size image, centred on an aligned face and turned about it."""
    cosine, sine = np.cos(np.radians(degrees)) / zoom, np.sin(np.radians(degrees)) / zoom
    linear = placement[:, :2] @ [[cosine, -sine], [sine, cosine]]
    centre = placement @ [FACE_SIZE / 2, FACE_SIZE / 2, 1]
    return np.column_stack([linear, centre - linear.sum(axis=1) * size / 2])


def warp(pixels: np.ndarray, placement: np.ndarray, size: int) -> np.ndarray:
    """A size x size image whose point p shows `pixels` at placement @ p, and black beyond them."""
    finer = min(math.ceil(np.hypot(*placement[:, :2]).max() / MAX_PLAIN_STEP), MAX_SUPERSAMPLING)
    linear = placement[:, :2] / finer
    # OpenCV puts a pixel's centre, not its corner, on whole coordinates.
    shift = placement[:, 2] + linear.sum(axis=1) / 2 - 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(pixels, np.column_stack([linear, shift]), [finer * size] * 2, flags=flags)
    return view if finer == 1 else cv2.resize(view, (size, size), interpolation=cv2.INTER_AREA)


def warp_crop(crop: np.ndarray, alignment: np.ndarray) -> np.ndarray:
    """A crop on the template, (112, 112, 3) RGB, by the map from `Vision.crop_alignment`."""
    height, width = crop.shape[:2]
    placement = cv2.invertAffineTransform(np.asarray(alignment, float)) * [[width], [height]]
    return as_rgb(warp(crop, placement, FACE_SIZE))

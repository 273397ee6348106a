"""One alignment for a whole gallery of crops, which share their framing."""

import heapq
import zlib
from collections.abc import Sequence

import cv2
import numpy as np

from patchface.vision.align import FACE_SIZE, window
from patchface.vision.decode import DEFAULT_LIMITS, encode_png
from patchface.vision.picture import Picture
from patchface.vision.search import Detector, scan_whole

SAMPLE_SIZE = 48
MIN_FACE_SHARE = 0.3
MIN_PROBABILITY = 0.75
# Embeddings are cached by their aligned pixels, so the map is rounded to steps that SFace does
# not notice: it then seldom moves when a few crops come or go. In the order of `_framing`.
GRID = np.array([0.025, 0.025, 0.05, 4.0, 0.02])


def crop_alignment(crops: Sequence[np.ndarray], detector: Detector) -> np.ndarray | None:
    """(2, 3): fractions of a crop -> pixels of the template. None if too few crops show a face."""
    # Chosen by content, so that neither the order nor a few more crops change the choice much.
    sample = heapq.nsmallest(SAMPLE_SIZE, crops, key=lambda c: zlib.crc32(c[::4, ::4].tobytes()))
    framings = [framing for crop in sample if (framing := _framing(crop, detector))]
    if not framings or len(framings) < MIN_FACE_SHARE * len(sample):
        return None
    x, y, log_height, tilt, log_aspect = np.rint(np.median(framings, axis=0) / GRID) * GRID
    # In units of the crop's height.
    aspect, height = np.exp(log_aspect), np.exp(log_height)
    corner = np.array([x * aspect, y]) - height / 2
    upright = np.column_stack([np.eye(2) * height / FACE_SIZE, corner])
    placement = window(upright, FACE_SIZE, degrees=tilt)
    return cv2.invertAffineTransform(placement / [[aspect], [1]])


def _framing(crop: np.ndarray, detector: Detector) -> list[float] | None:
    """The template's centre, log height and tilt on the crop, and the crop's log aspect ratio."""
    picture = Picture(encode_png(crop), DEFAULT_LIMITS)
    candidates = scan_whole(picture, detector, [0])
    face = detector.confirm(picture, candidates[0]) if candidates else None
    if face is None or face.probability < MIN_PROBABILITY:
        return None
    width, height = picture.size
    x, y = face.placement @ [FACE_SIZE / 2, FACE_SIZE / 2, 1]
    side = FACE_SIZE * np.hypot(*face.placement[:, 0])
    return [x / width, y / height, np.log(side / height), face.tilt, np.log(width / height)]

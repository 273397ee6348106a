"""The range of every channel inside the two networks, which int8 must cover."""

from collections.abc import Callable, Iterable, Sequence

import cv2
import numpy as np

from patchface.samples import Sample
from patchface.vision.calibration import SPOILS
from patchface.vision.graph import Graph, Node, Ranges, planes
from patchface.vision.published import Published
from patchface.vision.runtime import Session
from patchface.vision.sface import build_sface
from patchface.vision.yunet_network import build_yunet, padded

# This share of faces may pass each end of a range in SFace, whose steps are then finer. YuNet's
# ranges hold everything, or it would miss the smallest faces.
BEYOND = 0.01
LEAST_WIDTH = 0.01  # for channels that are nearly dead


def fit_sface_ranges(weights: bytes, faces: Sequence[Sample]) -> Ranges:
    rng = np.random.default_rng(0)
    spoilt = [SPOILS[index % len(SPOILS)](face, rng) for index, face in enumerate(faces[::2])]
    return _ranges(build_sface, weights, map(planes, [*faces, *spoilt]), BEYOND)


def fit_yunet_ranges(weights: bytes, photos: Sequence[np.ndarray]) -> Ranges:
    """Each photo is shown at several sizes. The tiniest faces give the strongest signals."""
    sized = (
        cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
        for side in (28, 40, 64, 160, 384)
        for photo in photos
    )
    return _ranges(build_yunet, weights, map(padded, sized), 0)


def _ranges(
    build: Callable[[Graph, Published], Node],
    weights: bytes,
    images: Iterable[np.ndarray],
    beyond: float,
) -> Ranges:
    graph = Graph((1, -1, -1), None)
    build(graph, Published(weights))
    session = Session(graph.model(*graph.ranged))
    ends = [
        np.hstack([[x.min(axis=(0, 2, 3)), x.max(axis=(0, 2, 3))] for x in session.run(image)])
        for image in images
    ]
    lows, highs = np.swapaxes(ends, 0, 1)
    low, high = np.quantile(lows, beyond, axis=0), np.quantile(highs, 1 - beyond, axis=0)
    return Ranges(low.round(3), np.maximum(high, low + LEAST_WIDTH).round(3))

"""One alignment for a whole gallery of crops, which share their framing."""

from collections.abc import Sequence

import cv2
import numpy as np

from patchface.vision.search import Detector


def crop_alignment(crops: Sequence[np.ndarray], detector: Detector) -> np.ndarray | None:
    placements = []
    for crop in crops[:: max(1, len(crops) // 48)]:
        height, width = crop.shape[:2]
        small = cv2.resize(crop, (max(1, 96 * width // height), 96))
        found = [
            f
            for f in detector.scan(cv2.copyMakeBorder(small, 32, 32, 32, 32, 0))
            if f.probability > 0.7
        ]
        placements += [(f.placement - [0, 0, 32]) / [[small.shape[1]], [96]] for f in found[:1]]
    if len(placements) < 0.3 * min(48, len(crops)):
        return None
    return cv2.invertAffineTransform(np.median(placements, axis=0))

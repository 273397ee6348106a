"""The detector that needs no download: OpenCV's bundled Haar cascades."""

import threading

import cv2
import numpy as np

from patchface.vision.colour import as_grey
from patchface.vision.faces import Detection


class Haar:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._faces = cv2.CascadeClassifier(
            cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml"
        )

    def confirm(self, picture, candidate):
        return candidate

    def scan(self, pixels: np.ndarray) -> list[Detection]:
        with self._lock:
            rects = self._faces.detectMultiScale(as_grey(pixels), 1.15, 3, minSize=(30, 30))
        return [
            Detection(
                np.array([x + w / 2, y + h / 2]),
                np.array([w, h]),
                np.array([[w / 106, 0, x - 0.03 * w], [0, w / 106, y - 0.1 * w]]),
                1.0,
            )
            for x, y, w, h in rects
        ]

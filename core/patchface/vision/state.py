"""The state of a face, read from its pixels alone: how sharp, bright, covered and turned it is."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import cv2
import numpy as np

from patchface.samples import Sample
from patchface.stored import read_fitted, stored
from patchface.vision.align import FACE_SIZE
from patchface.vision.colour import as_grey, as_rgb

# The shape of the cues, which is part of the model format.
SIDE, CELLS = 56, 14
INNER = np.s_[15:50, 12:44]  # of SIDE: brows to chin, and cheek to cheek
JUDGED = ("eyes_covered", "mouth_covered", "turned")


@dataclass(frozen=True)
class States:
    """Of n faces. Each is (n,) unless it says otherwise."""

    soft: np.ndarray  # from 0 to 1: whether any fine detail is lost
    blur: np.ndarray  # about 1 where only a fifth of the template's resolution is left
    covers: np.ndarray  # (n, 2): the probability that the eyes are covered, and the mouth
    turned: np.ndarray  # the probability of a profile
    brightness: np.ndarray  # from 0 to 1
    colourless: np.ndarray  # 1 for a grey image, and else 0
    thumbnail: np.ndarray  # (n, CELLS^2) unit vectors: the light, the pose and any cover, roughly

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def flaws(self) -> np.ndarray:
        """(n, 5): softness, blur, then each of JUDGED. All are near 0 for a good photo."""
        return np.column_stack([self.soft, self.blur, self.covers, self.turned])


@dataclass(frozen=True)
class CoverClassifier:
    """For each of JUDGED, on aligned faces. Fitted by `python -m benchmarks.calibrate states`."""

    weights: np.ndarray = stored("weights")  # (cues, 3)
    biases: np.ndarray = stored("biases")  # (3,)

    def probabilities(self, cues: np.ndarray) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh((cues @ self.weights + self.biases) / 2)


@dataclass(frozen=True)
class StateReader:
    # Log ratios of fine to coarse detail, read off the first third of LFW under poor cameras.
    softness_from_1_to_0: tuple[float, ...] = stored("softness", (-1.08, -0.88))
    blur_from_2_to_0: tuple[float, ...] = stored("blur", (-2.0, -1.0))
    dark_floor: float = stored("dark_floor", 16)

    def read(self, faces: Sequence[Sample], classifier: CoverClassifier | None) -> States:
        """Without a classifier, nothing counts as covered or turned."""
        each = zip(*map(self.cues, faces), strict=True)
        cues, thumbnails, detail, brightness = map(np.array, each)
        judged = classifier.probabilities(cues) if classifier else np.zeros((len(faces), 3))
        soft = np.interp(detail, self.softness_from_1_to_0, (1, 0))
        blur = np.interp(detail, self.blur_from_2_to_0, (2, 0))
        colourless = np.array(
            [float(np.ptp(np.atleast_3d(f)[::8, ::8], axis=2).max() < 3) for f in faces]
        )
        return States(soft, blur, judged[:, :2], judged[:, 2], brightness, colourless, thumbnails)

    def cues(self, face: Sample) -> tuple[np.ndarray, np.ndarray, float, float]:
        """What the classifiers see, the thumbnail, the log ratio of detail, and the brightness."""
        rgb = _shrunk(_shrunk(as_rgb(np.ascontiguousarray(face)), FACE_SIZE).astype("f4"), SIDE)
        grey = as_grey(rgb)
        fine, middle, coarse = (cv2.GaussianBlur(grey, (0, 0), size) for size in (0.5, 1, 2.5))
        ratio = _spread((fine - middle)[INNER]) / _spread((middle - coarse)[INNER])

        logs = np.log(middle + self.dark_floor)
        logs = (logs - logs[INNER].mean()) / (logs[INNER].std() + 0.05)
        across, down = (cv2.Sobel(logs, -1, *axis, ksize=1) for axis in ((1, 0), (0, 1)))
        scale = _spread(across[INNER]) + _spread(down[INNER])
        planes = np.dstack([logs, np.abs(across) / scale, np.abs(down) / scale, down / scale])
        cells = np.dstack([_shrunk(planes, CELLS), self._unlike_skin(_shrunk(rgb, CELLS))])
        # What lies beyond a tightly cut photo's edge is black, and says nothing of its look.
        seen = _shrunk((grey > 0).astype("f4"), CELLS) > 0.9
        thumbnail = (
            (cells[..., 0] - np.average(cells[..., 0], weights=seen + 1e-6)) * seen
        ).ravel()
        # A head may turn either way, so the two halves enter as their sum and their difference.
        cells = np.tanh(cells[1:-1, 2:-2])
        left, right = np.hsplit(cells, 2)
        cues = np.concatenate([left + right[:, ::-1], np.abs(left - right[:, ::-1])]).ravel()
        unit = thumbnail / (np.linalg.norm(thumbnail) + 1e-6)
        return cues, unit, float(np.log(ratio)), float(grey[INNER].mean() / 255)

    def _unlike_skin(self, rgb: np.ndarray) -> np.ndarray:
        """How far each cell's tint is from that between the brows. All 0 in a grey image."""
        logs = np.log(rgb + self.dark_floor)
        tint = logs[..., ::2] - logs[..., 1:2]
        return 4 * np.linalg.norm(tint - tint[3:7, 5:9].mean(axis=(0, 1)), axis=2)


@cache
def cover_classifier() -> CoverClassifier:
    return read_fitted(CoverClassifier, "states")


def _shrunk(image: np.ndarray, side: int) -> np.ndarray:
    method = cv2.INTER_AREA if min(image.shape[:2]) >= side else cv2.INTER_LINEAR
    return cv2.resize(image, (side, side), interpolation=method)


def _spread(values: np.ndarray) -> float:
    return float(np.abs(values).mean()) + 1e-3

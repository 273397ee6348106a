"""`Vision`: the one door from uploads to samples and embeddings."""

import copy
import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from patchface.errors import MissingWeightsError
from patchface.vision.align import warp
from patchface.vision.decode import DEFAULT_LIMITS, as_rgb, decode_image, encode_png
from patchface.vision.enrolment import choose_face
from patchface.vision.faces import Box, Face, StoredFace
from patchface.vision.haar import Haar
from patchface.vision.sface import SFace
from patchface.vision.weights import HOW_TO_GET, SFACE, YUNET, has_weights
from patchface.vision.yunet import YuNet

cv2.setNumThreads(0)


class Vision:
    def __init__(self, weights: Path | None, *, threads: int = 1) -> None:
        self._weights, self._threads = weights, threads
        present = weights is not None and has_weights(Path(weights))
        self.detector_name = "yunet" if present else "haar"
        self.embedding_name = "sface" if present else None
        self.notice = None if present else f"The weight files are absent. {HOW_TO_GET}"

    @cached_property
    def _yunet(self):
        return YuNet(YUNET.read(Path(self._weights)), self._threads)

    @cached_property
    def _sface(self):
        return SFace(SFACE.read(Path(self._weights)), self._threads)

    @cached_property
    def _haar(self):
        return Haar()

    def warm(self) -> None:
        _ = (self._yunet, self._sface) if self.embedding_name else self._haar

    def as_built(self, detector: str | None, embedding: str | None) -> "Vision":
        if detector not in (None, "haar", self.detector_name) or embedding not in (
            None,
            self.embedding_name,
        ):
            raise MissingWeightsError("weights_missing", f"The weights are absent. {HOW_TO_GET}")
        self.warm()
        other = copy.copy(self)
        other.detector_name, other.embedding_name = detector or self.detector_name, embedding
        return other

    def _find(self, pixels):
        scale = min(1, 640 / max(pixels.shape[:2]))
        small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        found = (self._yunet if self.detector_name == "yunet" else self._haar).detect(small, 0.7)
        found = [face.moved(np.eye(2, 3) / scale) for face in found]
        return sorted(found, key=lambda face: -face.box(pixels.shape[1::-1]).area)

    def _cut(self, pixels, face):
        return warp(pixels, face.placement @ [[1, 0, -32], [0, 1, -32], [0, 0, 1]], 176)

    def read_probe(self, data: bytes, input: str, limits=DEFAULT_LIMITS) -> list[Face]:
        pixels = decode_image(data, limits)
        size = pixels.shape[1::-1]
        if input == "crop":
            return [Face(pixels, Box(0, 0, *size), np.eye(2, 3) * [*size, 1], 1.0)]
        return [
            Face(
                as_rgb(self._cut(pixels, f)[32:-32, 32:-32].copy()),
                f.box(size),
                f.placement * [112, 112, 1],
                f.probability,
            )
            for f in self._find(pixels)
        ]

    def read_enrolment(
        self, data: bytes, input: str, face=None, limits=DEFAULT_LIMITS
    ) -> StoredFace:
        pixels = decode_image(data, limits)
        size = pixels.shape[1::-1]
        digest = hashlib.sha256(pixels.tobytes()).hexdigest()
        if input == "crop":
            return StoredFace(encode_png(pixels), digest, None, Box(0, 0, *size))
        found = self._find(pixels)
        chosen = found[choose_face([f.box(size) for f in found], size, face)]
        return StoredFace(
            encode_png(self._cut(pixels, chosen)), digest, self.detector_name, chosen.box(size)
        )

    def sample_of(self, stored: StoredFace, input: str) -> np.ndarray:
        pixels = decode_image(stored.data)
        return pixels if input == "crop" else as_rgb(pixels[32:-32, 32:-32].copy())

    def embed(self, faces: np.ndarray) -> np.ndarray:
        return self._sface.embed(faces)

    def crop_alignment(self, crops: Sequence[np.ndarray]) -> np.ndarray | None:
        if self.embedding_name is None:
            return None
        placements = []
        for crop in crops[:: max(1, len(crops) // 48)]:
            height, width = crop.shape[:2]
            small = cv2.resize(crop, (max(1, 96 * width // height), 96))
            found = self._yunet.detect(cv2.copyMakeBorder(small, 32, 32, 32, 32, 0), 0.7)
            placements += [(f.placement - [0, 0, 32]) / [[small.shape[1]], [96]] for f in found[:1]]
        if len(placements) < 0.3 * min(48, len(crops)):
            return None
        return cv2.invertAffineTransform(np.median(placements, axis=0))

"""`Vision`: the one door from uploads to samples and embeddings."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import cv2
import numpy as np

from patchface.errors import MissingWeightsError
from patchface.vision.align import FACE_SIZE, window
from patchface.vision.colour import as_rgb
from patchface.vision.crops import crop_alignment
from patchface.vision.decode import DEFAULT_LIMITS, ImageLimits, decode_image, encode_png
from patchface.vision.enrolment import choose_face
from patchface.vision.faces import Box, Detection, Face, FaceChoice, StoredFace
from patchface.vision.haar import Haar
from patchface.vision.picture import Picture, open_picture
from patchface.vision.search import Detector, find_faces
from patchface.vision.weights import HOW_TO_GET, SFACE, YUNET, has_weights

if TYPE_CHECKING:
    from patchface.models.engine import InputKind, Sample
    from patchface.vision.sface import SFace

# Callers run one image a thread. A pool of OpenCV's own would only fight theirs.
cv2.setNumThreads(0)

MAX_CROP_SIDE = 256
MARGIN = 32
T = TypeVar("T")


class Vision:
    """YuNet and SFace if `weights` holds their files; else Haar cascades, and no embedding.

    Safe to share between threads. Each network loads on first use, and runs on `threads`.
    """

    def __init__(self, weights: Path | None, *, threads: int = 1) -> None:
        self._detectors: dict[str, Callable[[], Detector]] = {"haar": _Once(Haar)}
        self._embeddings: dict[str | None, Callable[[], SFace]] = {}
        self.detector_name = "haar"
        self.embedding_name: str | None = None
        self.notice: str | None = (
            "The YuNet and SFace weight files are absent, so photos are handled by a weaker "
            f"detector and by patches alone, with many more errors. {HOW_TO_GET}"
        )
        if weights is not None and has_weights(folder := Path(weights)):
            self._detectors["yunet"] = _Once(lambda: _load_yunet(folder, threads))
            self._embeddings["sface"] = _Once(lambda: _load_sface(folder, threads))
            self.detector_name, self.embedding_name, self.notice = "yunet", "sface", None

    def warm(self) -> None:
        """Load everything now. Raises MissingWeightsError if a weight file has the wrong sum."""
        self._detector()
        if self.embedding_name:
            self._embeddings[self.embedding_name]()

    def as_built(self, detector: str | None, embedding: str | None) -> Vision:
        """A Vision on the same loaded networks, limited to what a model was built with."""
        if detector and detector not in self._detectors:
            raise _missing(f"The model was built with the detector {detector}")
        if embedding and embedding not in self._embeddings:
            raise _missing(f"The model was built with the embedding {embedding}")
        limited = copy.copy(self)
        limited.detector_name, limited.embedding_name = detector or self.detector_name, embedding
        return limited

    def read_probe(
        self, data: bytes, input: InputKind, limits: ImageLimits = DEFAULT_LIMITS
    ) -> list[Face]:
        """Every face of a photo, largest first, or a crop as its one face."""
        with open_picture(data, limits) as picture:
            if input == "crop":
                whole = np.eye(2, 3) * [*picture.size, 1]
                return [Face(picture.fitted(MAX_CROP_SIDE), Box(0, 0, *picture.size), whole, 1.0)]
            return [
                Face(
                    _without_margin(_with_margin(picture, face)),
                    face.box(picture.size),
                    face.placement * [FACE_SIZE, FACE_SIZE, 1],
                    face.probability,
                )
                for face in find_faces(picture, self._detector(), limits.max_faces)
            ]

    def read_enrolment(
        self,
        data: bytes,
        input: InputKind,
        face: FaceChoice = None,
        limits: ImageLimits = DEFAULT_LIMITS,
    ) -> StoredFace:
        """What to keep of an upload. An InputError says why no face of it can be enrolled."""
        with open_picture(data, limits) as picture:
            if input == "crop":
                pixels, detector, box = (
                    picture.fitted(MAX_CROP_SIDE),
                    None,
                    Box(0, 0, *picture.size),
                )
            else:
                faces = find_faces(picture, self._detector(), limits.max_faces)
                boxes = [found.box(picture.size) for found in faces]
                chosen = choose_face(boxes, picture.size, face)
                # Cut as a probe does, largest first, so that the same levels are decoded by then.
                *_, pixels = (_with_margin(picture, found) for found in faces[: chosen + 1])
                detector, box = self.detector_name, boxes[chosen]
            return StoredFace(encode_png(pixels), picture.digest(), detector, box)

    def sample_of(self, stored: StoredFace, input: InputKind) -> Sample:
        """The sample that the upload gave as a probe, aligned anew if the detector is another."""
        if input == "crop":
            return decode_image(stored.data)
        picture = Picture(stored.data, DEFAULT_LIMITS)
        if stored.detector != self.detector_name:
            centre, extent = np.divide(picture.size, 2), np.full(2, float(FACE_SIZE))
            as_stored = Detection(centre, extent, np.column_stack([np.eye(2), [MARGIN] * 2]), 1.0)
            if face := self._detector().confirm(picture, as_stored):
                return _without_margin(_with_margin(picture, face))
        return _without_margin(picture.level(1))

    def embed(self, faces: np.ndarray) -> np.ndarray:
        """(n, 112, 112, 3) uint8 RGB aligned faces as (n, 128) float32 unit vectors."""
        if self.embedding_name is None:
            raise _missing("This needs the embedding sface")
        return self._embeddings[self.embedding_name]().embed(faces)

    def crop_alignment(self, crops: Sequence[Sample]) -> np.ndarray | None:
        """(2, 3): fractions of a crop -> the template. None without faces or the embedding."""
        return crop_alignment(crops, self._detectors["yunet"]()) if self.embedding_name else None

    def _detector(self) -> Detector:
        return self._detectors[self.detector_name]()


class _Once(Generic[T]):
    """Calls `make` on first use, in one thread."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._lock = make, threading.Lock()
        self._value: T | None = None

    def __call__(self) -> T:
        with self._lock:
            if self._value is None:
                self._value = self._make()
            return self._value


def _load_yunet(folder: Path, threads: int) -> Detector:
    from patchface.vision.yunet import YuNet  # Importing ONNX is slow, and not always needed.

    return YuNet(YUNET.read(folder), threads)


def _load_sface(folder: Path, threads: int) -> SFace:
    from patchface.vision.sface import SFace

    return SFace(SFACE.read(folder), threads)


def _with_margin(picture: Picture, face: Detection) -> np.ndarray:
    size = FACE_SIZE + 2 * MARGIN
    return picture.in_srgb(picture.view(window(face.placement, size), size))


def _without_margin(pixels: np.ndarray) -> np.ndarray:
    return as_rgb(pixels[MARGIN:-MARGIN, MARGIN:-MARGIN].copy())


def _missing(need: str) -> MissingWeightsError:
    return MissingWeightsError(
        "weights_missing", f"{need}, whose weight files are not here. {HOW_TO_GET}"
    )

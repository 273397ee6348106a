"""Which detectors and embedders there are, and the `Vision` that the files at hand allow."""

import hashlib
from pathlib import Path

import cv2

from patchface.errors import InputError
from patchface.stored import read_fitted
from patchface.vision.calibration import Calibration
from patchface.vision.decode import DEFAULT_LIMITS, ImageLimits
from patchface.vision.embedder import Embedder, Network, embedder_id
from patchface.vision.haar import Haar
from patchface.vision.once import Once
from patchface.vision.pipeline import Finder, Vision
from patchface.vision.reference import reference_calibration
from patchface.vision.search import Detector
from patchface.vision.weights import HOW_TO_GET, SFACE, YUNET, has_weights

SFACE_ID = embedder_id(SFACE.sha256)
NO_WEIGHTS = (
    "The YuNet and SFace weight files are absent, so photos are handled by a weaker "
    "detector{}, with many more errors. " + HOW_TO_GET
)


def open_vision(
    weights: str | Path | None,
    embedding: str | Path | None = None,
    limits: ImageLimits = DEFAULT_LIMITS,
) -> Vision:
    """YuNet and SFace if the folder `weights` holds their files, and else Haar cascades alone.

    `embedding` is an ONNX file to use in SFace's place. Each network loads on first use.
    """
    finders, embedders = [Finder("haar", Once(Haar))], []
    notice: str | None = NO_WEIGHTS.format("" if embedding else " and by patches alone")
    if weights is not None and has_weights(folder := Path(weights)):
        finders.insert(0, Finder("yunet", Once(lambda: _load_yunet(folder))))
        embedders.append(_sface(folder))
        notice = None
    if embedding:
        embedders.insert(0, _own(Path(embedding), Vision(finders[0], None)))
    embedder = embedders[0] if embedders else None
    return Vision(finders[0], embedder, limits, notice, tuple(finders), tuple(embedders))


def one_thread_an_image() -> None:
    """For a program that reads one image a thread: OpenCV's own pool would only fight those."""
    cv2.setNumThreads(0)


def _load_yunet(folder: Path) -> Detector:
    from patchface.vision.yunet import (
        YuNet,
    )  # Importing the runtime is slow, and not always needed.

    return YuNet(YUNET.read(folder))


def _sface(folder: Path) -> Embedder:
    def load() -> Network:
        from patchface.vision.sface import SFace

        return SFace(SFACE.read(folder))

    return Embedder("sface", SFACE_ID, Once(load), Once(lambda: read_fitted(Calibration, "sface")))


def _own(path: Path, aligning: Vision) -> Embedder:
    def load() -> Network:
        from patchface.vision.own_network import OwnNetwork

        return OwnNetwork(path)

    try:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(
            "invalid_embedding",
            f"Cannot read the embedding {path}: {error.strerror}. Name an ONNX file.",
        ) from error
    network = Once(load)
    calibration = Once(lambda: reference_calibration(network(), sha256, aligning))
    return Embedder(path.name, embedder_id(sha256), network, calibration)

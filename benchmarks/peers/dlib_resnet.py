"""dlib's HOG detector and ResNet, the engine of `face_recognition`."""

from importlib.metadata import distribution

import numpy as np

from benchmarks.peers.embedding import NO_FACE, EmbeddingPeer, centre_of, labelled_face
from patchface.evaluation.cache import EmbeddingCache
from patchface.evaluation.protocols import Protocol
from patchface.vision.colour import as_rgb


def _model_file(name: str) -> str:
    # The package itself imports pkg_resources, which setuptools no longer ships.
    package = distribution("face_recognition_models")
    return str(package.locate_file(f"face_recognition_models/models/{name}.dat"))


class DlibPeer(EmbeddingPeer):
    """Compares with the nearest enrolled photo. A crop is its own box."""

    name = "dlib"
    threshold = -0.6
    most_doublings = 1

    def __init__(self, cache: EmbeddingCache) -> None:
        import dlib

        super().__init__(cache)
        self._dlib = dlib
        self._detect = dlib.get_frontal_face_detector()
        self._landmarks = dlib.shape_predictor(_model_file("shape_predictor_5_face_landmarks"))
        self._network = dlib.face_recognition_model_v1(
            _model_file("dlib_face_recognition_resnet_model_v1")
        )

    def setup(self, protocol: Protocol) -> str:
        return self._dlib.__version__

    def embed(self, pixels: np.ndarray, protocol: Protocol) -> np.ndarray:
        image = np.array(as_rgb(pixels))
        if protocol.input == "crop":
            box = self._dlib.rectangle(0, 0, *image.shape[1::-1])
        elif (box := self._find(image, centre_of(pixels, protocol))) is None:
            return NO_FACE
        embedding = self._network.compute_face_descriptor(image, self._landmarks(image, box))
        return np.array(embedding, np.float32)

    def remember(self, people: list[np.ndarray]) -> None:
        self._gallery = np.concatenate([np.empty((0, 128), np.float32), *people])
        self._starts = np.cumsum([0, *map(len, people)])[:-1]

    def similarities(self, embedding: np.ndarray) -> np.ndarray:
        distances = np.linalg.norm(self._gallery - embedding, axis=1)
        return -np.minimum.reduceat(distances, self._starts)

    def _find(self, image: np.ndarray, centre: tuple[int, int] | None) -> object | None:
        """`face_recognition` always doubles the image, which is slow. Here, only if needed."""
        for doublings in range(self.most_doublings + 1):
            found = self._detect(image, doublings)
            boxes = [(box.left(), box.top(), box.width(), box.height()) for box in found]
            if (index := labelled_face(boxes, centre)) is not None:
                return found[index]
        return None

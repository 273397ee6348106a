"""OpenCV's YuNet, then SFace on ONNX Runtime, since OpenCV cannot run the quantised file."""

from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime

from benchmarks.peers.embedding import NO_FACE, EmbeddingPeer, centre_of, labelled_face
from patchface.evaluation.cache import EmbeddingCache
from patchface.evaluation.datasets import DataSet
from patchface.evaluation.protocols import Protocol
from patchface.vision.align import FACE_SIZE, TEMPLATE, fit_similarity
from patchface.vision.colour import as_rgb
from patchface.vision.weights import SFACE, YUNET

MIN_SCORE = 0.6
# YuNet finds faces of up to about 300 pixels, so its users shrink large photos.
LONGEST_SIDE = 640
CROPS_ALIGNED_ON = 200
CROP_MARGIN = 60


class SFacePeer(EmbeddingPeer):
    """Compares with each person's mean embedding. All the crops of a set share one alignment."""

    name = "sface"
    threshold = 0.363
    longest_side = LONGEST_SIDE

    def __init__(self, cache: EmbeddingCache, weights: Path, protocol: Protocol, data: DataSet):
        super().__init__(cache)
        self._detector = cv2.FaceDetectorYN.create(str(weights / YUNET.name), "", (0, 0), MIN_SCORE)
        self._session = _open_sface(SFACE.read(weights))
        self._crop_landmarks = self._median_landmarks(data) if protocol.input == "crop" else None

    def setup(self, protocol: Protocol) -> str:
        return f"{MIN_SCORE} {self.longest_side} {self._crop_landmarks}"

    def embed(self, pixels: np.ndarray, protocol: Protocol) -> np.ndarray:
        landmarks = self._crop_landmarks
        if landmarks is None:
            landmarks = self._landmarks(pixels, centre_of(pixels, protocol))
        return NO_FACE if landmarks is None else self._embed_at(pixels, landmarks)

    def identify_all(self, pixels: np.ndarray) -> list[str | None]:
        marks = self.faces(pixels)[:, 4:14].reshape(-1, 5, 2)
        return [self.best_candidate(self._embed_at(pixels, landmarks)) for landmarks in marks]

    def faces(self, pixels: np.ndarray) -> np.ndarray:
        """(n, 15): each face's box, five landmarks and score."""
        scale = min(1, self.longest_side / max(pixels.shape[:2]))
        small = cv2.resize(pixels, None, fx=scale, fy=scale) if scale < 1 else pixels
        self._detector.setInputSize(small.shape[1::-1])
        faces = self._detector.detect(cv2.cvtColor(as_rgb(small), cv2.COLOR_RGB2BGR))[1]
        return np.empty((0, 15)) if faces is None else faces / scale

    def remember(self, people: list[np.ndarray]) -> None:
        means = np.array([rows.mean(axis=0) for rows in people]).reshape(-1, 128)
        self._means = means / np.linalg.norm(means, axis=1, keepdims=True)

    def similarities(self, embedding: np.ndarray) -> np.ndarray:
        return self._means @ embedding

    def _embed_at(self, pixels: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
        to_template = fit_similarity(landmarks, TEMPLATE - 0.5)
        face = as_rgb(cv2.warpAffine(pixels, to_template, (FACE_SIZE, FACE_SIZE)))
        planes = np.ascontiguousarray(face.transpose(2, 0, 1)[None], np.float32)
        embedding = self._session.run(None, {"data": planes})[0][0]
        return embedding / np.linalg.norm(embedding)

    def _landmarks(self, pixels: np.ndarray, centre: np.ndarray | None) -> np.ndarray | None:
        faces = self.faces(pixels)
        index = labelled_face(faces[:, :4].tolist(), centre)
        return None if index is None else faces[index, 4:14].reshape(5, 2)

    def _median_landmarks(self, data: DataSet) -> np.ndarray:
        everybody = data.people | data.strangers
        items = [item for name in sorted(everybody) for item in everybody[name]]
        # A random pick, since a stride could land on one pose or disguise every time.
        crops = sorted(items, key=lambda item: item.chance().random())[:CROPS_ALIGNED_ON]
        padded = (
            cv2.copyMakeBorder(c.values(), *[CROP_MARGIN] * 4, cv2.BORDER_CONSTANT) for c in crops
        )
        found = [marks for crop in padded if (marks := self._landmarks(crop, None)) is not None]
        return np.median(found, axis=0).astype(float).round(1) - CROP_MARGIN


def _open_sface(weights: bytes) -> onnxruntime.InferenceSession:
    """The file lists its weights as inputs, which keeps the runtime from dequantising them once."""
    model = onnx.load_from_string(weights)
    for entry in [entry for entry in model.graph.input if entry.name != "data"]:
        model.graph.input.remove(entry)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    return onnxruntime.InferenceSession(model.SerializeToString(), options)

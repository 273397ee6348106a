"""SFace (Zhong et al. 2021): an aligned face as a unit vector of 128 values."""

import numpy as np
import onnx

from patchface.vision.runtime import dequantise, open_session


class SFace:
    def __init__(self, weights: bytes, threads: int) -> None:
        model = onnx.load_from_string(weights)
        dequantise(model.graph)
        self._session = open_session(model, threads)

    def embed(self, faces: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(faces), 128), np.float32)
        for row, face in enumerate(faces):
            planes = np.ascontiguousarray(face.transpose(2, 0, 1)[None], np.float32)
            vectors[row] = self._session.run(None, {"data": planes})[0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

"""A user's own embedding: an ONNX file that takes faces as ArcFace models do."""

from pathlib import Path

import numpy as np

from patchface.errors import InputError
from patchface.vision.align import FACE_SIZE
from patchface.vision.runtime import Session, openvino

SHAPE = (1, 3, FACE_SIZE, FACE_SIZE)


class OwnNetwork:
    def __init__(self, path: Path) -> None:
        noise = np.random.default_rng(0).integers(256, size=(2, *SHAPE[2:], 3), dtype=np.uint8)
        try:
            reader = openvino.frontend.FrontEndManager().load_by_framework("onnx")
            model = reader.convert(reader.load(str(path)))
            if not (takes := model.input().partial_shape).compatible(openvino.PartialShape(SHAPE)):
                raise ValueError(f"It takes the shape {takes}")
            model.reshape(list(SHAPE))
            self._session = Session(model)
            first, second = (self._run(face) for face in noise)
        except Exception as error:  # The runtime's errors share no base class.
            raise _unusable(path, str(error).strip().splitlines()[-1]) from error
        if first.size < 2 or first.size != max(first.shape):
            raise _unusable(path, f"Its output has the shape {first.shape}")
        if not np.isfinite(first).all() or np.array_equal(first, second):
            raise _unusable(path, "Its output is not finite, or is the same for every image")
        self._length = first.size

    def __call__(self, faces: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(faces), self._length))
        for row, face in enumerate(faces):
            vectors[row] = self._run(face).ravel()
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)

    def _run(self, face: np.ndarray) -> np.ndarray:
        planes = np.ascontiguousarray(face.transpose(2, 0, 1)[None], np.float32)
        return self._session.run((planes - 127.5) / 127.5)[0]


def _unusable(path: Path, cause: str) -> InputError:
    return InputError(
        "invalid_embedding",
        f"{path} cannot serve as the embedding. It must be an ONNX network that takes float32 "
        f"faces of shape (n, 3, {FACE_SIZE}, {FACE_SIZE}) and gives one vector for each. "
        f"{cause.rstrip('.')}.",
    )

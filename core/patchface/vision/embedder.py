"""An embedder: a network that turns aligned faces into vectors, with what is known about it."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from patchface.vision.calibration import Calibration

# (n, 112, 112, 3) uint8 RGB faces on the template to (n, length) float32 unit vectors.
Network = Callable[[np.ndarray], np.ndarray]
MOST_AHEAD = 1024  # A plain choice: more faces than wait to join a model at any one time.


@dataclass(frozen=True)
class Embedder:
    name: str
    id: str  # holds the weights' hash: vectors may be compared only if their ids are equal
    network: Callable[[], Network]  # loads it, once
    calibration: Callable[[], Calibration]
    _ahead: OrderedDict[int, np.ndarray] = field(
        default_factory=OrderedDict, init=False, repr=False, compare=False
    )

    def embed(self, faces: np.ndarray) -> np.ndarray:
        may_be_kept = self._ahead and len(faces) == 1
        kept = self._ahead.pop(hash(faces.tobytes()), None) if may_be_kept else None
        return self.network()(faces) if kept is None else kept[None].copy()

    def embed_ahead(self, face: np.ndarray) -> np.ndarray:
        """One face's vector, which is kept until a model that enrols the face asks for it."""
        key = hash(face.tobytes())
        if (vector := self._ahead.get(key)) is None:
            vector = self._ahead[key] = self.network()(face[None])[0]
            if len(self._ahead) > MOST_AHEAD:
                self._ahead.popitem(last=False)
        return vector


def embedder_id(sha256: str) -> str:
    return f"sha256:{sha256}"

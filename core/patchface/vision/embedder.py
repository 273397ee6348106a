"""An embedder: a network that turns aligned faces into vectors, with what is known about it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from patchface.vision.calibration import Calibration

# (n, 112, 112, 3) uint8 RGB faces on the template to (n, length) float32 unit vectors.
Network = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Embedder:
    name: str
    id: str  # holds the weights' hash: vectors may be compared only if their ids are equal
    network: Callable[[], Network]  # loads it, once
    calibration: Callable[[], Calibration]

    def embed(self, faces: np.ndarray) -> np.ndarray:
        return self.network()(faces)


def embedder_id(sha256: str) -> str:
    return f"sha256:{sha256}"

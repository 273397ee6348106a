"""Whether faces in different frames are one person's. No gallery is asked.

The bounds were chosen on the first third of the people of LFW, ORL, AR and NUAA.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from patchface.vision import Face
from patchface.vision.colour import as_grey
from patchface.vision.embedder import Embedder

SKETCH_SIDE = 32
SKETCH_BLURS = (0.6, 2)
SKETCH_INNER = np.s_[3:-1, 4:-4]
# Correlations of sketches. Even in one studio, two people seldom reach the first.
BARELY_CHANGED = 0.88
ALIKE = 0.72
# Of embeddings, in deviations of the cosine between strangers.
SAME_PERSON = 4.5
HIGHEST_COSINE_ASKED = 0.6  # for a network under which strangers vary widely


@dataclass(eq=False)
class Sighting:
    """One face in one frame."""

    frame: int
    seconds: float
    face: Face
    embedder: Embedder | None

    @cached_property
    def sketch(self) -> np.ndarray:
        """The face's coarse detail as a unit vector. It costs a hundredth of an embedding."""
        grey = as_grey(self.face.sample)
        small = cv2.resize(grey, (SKETCH_SIDE,) * 2, interpolation=cv2.INTER_AREA).astype("f4")
        fine, coarse = (cv2.GaussianBlur(small, (0, 0), blur) for blur in SKETCH_BLURS)
        detail = (fine - coarse)[SKETCH_INNER].ravel()
        detail -= detail.mean()
        return detail / (np.linalg.norm(detail) + 1e-3)

    @cached_property
    def vector(self) -> np.ndarray:
        assert self.embedder
        return self.embedder.calibration().apply(self.embedder.embed(self.face.sample[None]))[0]

    def distance_to(self, other: "Sighting") -> float:
        """Between the boxes' centres, in heights of the smaller face."""
        one, two = self.face.box, other.face.box
        across = one.x - two.x + (one.width - two.width) / 2
        down = one.y - two.y + (one.height - two.height) / 2
        return abs(complex(across, down)) / max(min(one.height, two.height), 1)


def same_person_cosine(embedder: Embedder) -> float:
    return min(SAME_PERSON * embedder.calibration().deviation, HIGHEST_COSINE_ASKED)

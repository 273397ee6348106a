"""The parts that all people share: from a face to its patches, points and confidences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from patchface.lre.features import Size, gradient_features, pixel_features
from patchface.lre.parallel import map_slices
from patchface.lre.patches import Layout
from patchface.lre.space import PatchSpace
from patchface.models.engine import Sample

FACES_AT_ONCE = 128


def extract(faces: Sequence[Sample], size: Size, gradients: bool) -> np.ndarray:
    features = gradient_features if gradients else pixel_features
    return np.concatenate(
        map_slices(lambda part: features(faces[part], size), len(faces), FACES_AT_ONCE)
    )


@dataclass(frozen=True)
class Encoder:
    size: Size
    gradients: bool
    layout: Layout
    space: PatchSpace

    def features(self, faces: Sequence[Sample]) -> np.ndarray:
        return extract(faces, self.size, self.gradients)

    def points(self, features: np.ndarray) -> np.ndarray:
        """(n, features) to (T, n, d)."""
        return self.space.represent(self.layout.cut(features))

    def select(self, patches: np.ndarray | slice) -> Self:
        return replace(self, layout=self.layout.select(patches), space=self.space.select(patches))

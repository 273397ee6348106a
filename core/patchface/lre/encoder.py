"""From a face's features to the points that subspaces are made of, one for each patch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.lre.patches import Layout
from patchface.lre.space import Projection
from patchface.stored import stored


@dataclass(frozen=True)
class Encoder:
    layout: Layout = stored("layout")
    projection: Projection | None = stored("projection")

    def represent(self, patches: np.ndarray) -> np.ndarray:
        """(T, n, D) patches to (T, n, d) points."""
        return self.projection.apply(patches) if self.projection else patches

    def points(self, features: np.ndarray) -> np.ndarray:
        """(n, features) to (T, n, d)."""
        return self.represent(self.layout.cut(features))

    def select(self, patches: np.ndarray | slice) -> Self:
        projection = self.projection.select(patches) if self.projection else None
        return type(self)(self.layout.select(patches), projection)

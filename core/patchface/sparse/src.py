"""Sparse Representation Classification (Wright et al., 2009), plain or robust."""

from dataclasses import dataclass

import numpy as np

from patchface.holistic.descriptors import unit_rows
from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.sparse.dictionary import MAX_SAMPLES, Coding, Dictionary, prepare_dictionary
from patchface.stored import stored


@dataclass(frozen=True)
class SrcEngine(HolisticEngine):
    max_samples = MAX_SAMPLES

    lift: float = stored("lift", 0.5)  # a plain choice
    coding: Coding = stored("coding", Coding())

    @property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.prepared, self.gallery, self.params, self.coding)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        return prepare_dictionary(self.lifted(atoms), self.params, self.coding)

    def rank(self, probes: Probes) -> Ranking:
        features = self.lifted(probes.features)
        return self.dictionary.rank(features, self.dictionary.code(features))

    def lifted(self, features: np.ndarray) -> np.ndarray:
        """Unit rows with one more coordinate, the same for all but rows of zeros.

        Without it a negative coefficient explains a probe by its opposite, and two classes on
        either side of the origin cannot be told apart.
        """
        constant = np.float32(self.lift) * features.any(axis=1, keepdims=True)
        return unit_rows(np.concatenate([features, constant], axis=1))

"""Sparse Representation Classification (Wright et al., 2009), plain or robust."""

import numpy as np

from patchface.holistic.descriptors import unit_rows
from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.sparse.dictionary import MAX_SAMPLES, Dictionary, prepare_dictionary

LIFT = 0.5


def lifted(features: np.ndarray) -> np.ndarray:
    """Unit rows with one more coordinate, the same for all but rows of zeros.

    Without it a negative coefficient explains a probe by its opposite, and two classes on either
    side of the origin cannot be told apart.
    """
    constant = np.float32(LIFT) * features.any(axis=1, keepdims=True)
    return unit_rows(np.concatenate([features, constant], axis=1))


class SrcEngine(HolisticEngine):
    max_samples = MAX_SAMPLES

    @property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.prepared, self.gallery, self.params)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        return prepare_dictionary(lifted(atoms), self.params)

    def rank(self, probes: Probes) -> Ranking:
        features = lifted(probes.features)
        return self.dictionary.rank(features, self.dictionary.code(features))

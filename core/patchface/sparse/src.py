"""Sparse Representation Classification (Wright et al., 2009), plain or robust."""

import numpy as np

from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.sparse.dictionary import MAX_SAMPLES, Dictionary, prepare_dictionary


class SrcEngine(HolisticEngine):
    max_samples = MAX_SAMPLES

    @property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.prepared, self.gallery, self.params)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        return prepare_dictionary(atoms, self.params)

    def rank(self, probes: Probes) -> Ranking:
        return self.dictionary.rank(probes.features, self.dictionary.code(probes.features))

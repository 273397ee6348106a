"""Manifold Constraints Transfer (Zhang, Perina, Murino and Del Bue, 2015)."""

import numpy as np

from patchface.errors import InputError
from patchface.holistic.engine import Probes, Ranking
from patchface.models.engine import Fitted, People, Training
from patchface.sparse.algorithms import constrain_code, constrain_data
from patchface.sparse.params import MctParams
from patchface.sparse.schemes import moved_copies, nearest_atoms, noisy_copies
from patchface.sparse.src import SrcEngine


class MctEngine(SrcEngine):
    @classmethod
    def fit(cls, people: People, params: MctParams, training: Training) -> Fitted:
        if params.scheme == "shifts" and training.input == "vector":
            raise InputError(
                "invalid_params", "scheme: a vector cannot be shifted. Use noise or neighbours."
            )
        return super().fit(people, params, training)

    def rank(self, probes: Probes) -> Ranking:
        algorithm = constrain_code if self.params.form == "transfer" else constrain_data
        codes = algorithm(self.dictionary, probes.features, self._copies(probes), self.params)
        return self.dictionary.rank(probes.features, codes)

    def _copies(self, probes: Probes) -> np.ndarray:
        """(n, C, M): the features that start each probe's sub-manifold."""
        if self.params.scheme == "neighbours":
            return nearest_atoms(probes.features, self.dictionary.atoms[: len(self.descriptors)])
        if self.params.scheme == "noise" or not self.describer.takes_images:
            return noisy_copies(probes.features, self.params.seed)
        greys = map(self.describer.grey, probes.samples)
        moved = self.describer.describe([copy for grey in greys for copy in moved_copies(grey)])
        return self.projection.apply(moved).reshape(
            len(probes.samples), -1, probes.features.shape[1]
        )

"""Manifold Constraints Transfer (Zhang, Perina, Murino and Del Bue, 2015)."""

from collections.abc import Sequence

import numpy as np

from patchface.errors import InputError
from patchface.holistic.engine import Probes, Ranking
from patchface.models.engine import Fitted, Training
from patchface.samples import People, Sample
from patchface.sparse.algorithms import constrain_code, constrain_data
from patchface.sparse.params import MctParams
from patchface.sparse.schemes import moved_copies, nearest_atoms, noisy_copies
from patchface.sparse.src import SrcEngine, lifted


class MctEngine(SrcEngine):
    @classmethod
    def fit(cls, people: People, params: MctParams, training: Training) -> Fitted:
        if params.scheme == "shifts" and training.input == "vector":
            raise InputError(
                "invalid_params", "scheme: a vector cannot be shifted. Use noise or neighbours."
            )
        return super().fit(people, params, training)

    def rank(self, probes: Probes) -> Ranking:
        features = lifted(probes.features)
        copies = self._copies(probes.samples, features)
        algorithm = constrain_code if self.params.form == "transfer" else constrain_data
        codes = algorithm(self.dictionary, features, copies, self.params)
        return self.dictionary.rank(features, codes)

    def _copies(self, samples: Sequence[Sample], features: np.ndarray) -> np.ndarray:
        """(n, C, M): the features that start each probe's sub-manifold."""
        if self.params.scheme == "neighbours":
            return nearest_atoms(features, self.dictionary.atoms[: len(self.descriptors)])
        if self.params.scheme == "noise" or not self.describer.takes_images:
            return noisy_copies(features, self.params.seed)
        moved = [copy for image in samples for copy in moved_copies(self.describer.grey(image))]
        copies = lifted(self.projection.apply(self.describer.describe(moved)))
        return copies.reshape(len(samples), -1, features.shape[1])

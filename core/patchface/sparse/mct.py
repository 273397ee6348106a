"""Manifold Constraints Transfer (Zhang, Perina, Murino and Del Bue, 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchface.errors import InputError
from patchface.holistic.engine import Probes, Ranking
from patchface.models.engine import Fitted, Training
from patchface.samples import People, Sample
from patchface.sparse.algorithms import Bounds, constrain_code, constrain_data
from patchface.sparse.params import MctParams
from patchface.sparse.schemes import Schemes
from patchface.sparse.src import SrcEngine
from patchface.stored import stored


@dataclass(frozen=True)
class MctEngine(SrcEngine):
    schemes: Schemes = stored("schemes", Schemes())
    bounds: Bounds = stored("bounds", Bounds())

    @classmethod
    def fit(cls, people: People, params: MctParams, training: Training) -> Fitted:
        if params.scheme == "shifts" and training.input == "vector":
            raise InputError(
                "invalid_params", "scheme: a vector cannot be shifted. Use noise or neighbours."
            )
        return super().fit(people, params, training)

    def rank(self, probes: Probes) -> Ranking:
        features = self.lifted(probes.features)
        copies = self._copies(probes.samples, features)
        algorithm = constrain_code if self.params.form == "transfer" else constrain_data
        codes = algorithm(self.dictionary, features, copies, self.params, self.bounds)
        return self.dictionary.rank(features, codes)

    def _copies(self, samples: Sequence[Sample], features: np.ndarray) -> np.ndarray:
        """(n, C, M): the features that start each probe's sub-manifold."""
        if self.params.scheme == "neighbours":
            return self.schemes.nearest_atoms(
                features, self.dictionary.atoms[: len(self.descriptors)]
            )
        if self.params.scheme == "noise" or not self.describer.takes_images:
            return self.schemes.noisy_copies(features, self.params.seed)
        greys = map(self.describer.grey, samples)
        moved = [copy for grey in greys for copy in self.schemes.moved_copies(grey)]
        copies = self.lifted(self.projection.apply(self.describer.describe(moved)))
        return copies.reshape(len(samples), -1, features.shape[1])

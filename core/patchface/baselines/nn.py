"""Nearest neighbour, by cosine."""

import numpy as np

from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking


class NnEngine(HolisticEngine):
    def prepare(self, atoms: np.ndarray) -> Arrays:
        # With no projection the ranking is the match itself, so nothing is held twice.
        return {} if atoms is self.gallery.signatures else {"atoms": atoms}

    def rank(self, probes: Probes) -> Ranking:
        if not self.prepared:
            return Ranking(probes.match)
        return Ranking(self.gallery.best_by_person(probes.features @ self.prepared["atoms"].T))

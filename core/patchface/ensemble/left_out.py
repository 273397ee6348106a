"""Scores gallery samples on the path that serves, each without itself."""

from dataclasses import dataclass

import numpy as np

from patchface.ensemble.fusion import SHARES, Fusion
from patchface.ensemble.scoring import Comparison, Scorer
from patchface.lre.left_out import OwnSamples
from patchface.lre.parallel import map_slices
from patchface.models.engine import LeftOut, Progress


@dataclass(frozen=True)
class Trial:
    own: OwnSamples
    comparison: Comparison

    def outcome(self, fusion: Fusion) -> LeftOut:
        return self.own.outcome(self.comparison.match(fusion), self.comparison.people)

    def margins(self) -> np.ndarray:
        """(shares, samples): the own person's lead at each share of the embedding."""
        outcomes = [self.outcome(Fusion(share)) for share in SHARES]
        leads = np.array([outcome.genuine - outcome.impostor for outcome in outcomes])
        return leads[:, np.isfinite(leads[0])]


def run_trials(scorer: Scorer, own: OwnSamples, progress: Progress) -> list[Trial]:
    def trial(part: slice) -> Trial:
        return Trial(own[part], scorer.compare(own[part].faces, own=own[part]))

    return map_slices(trial, len(own), scorer.batch_size, progress)

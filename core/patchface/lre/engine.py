"""One engine for `lre`, `boosted-lre`, `adaptive-lre` and `ensemble`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from patchface.lre import packing
from patchface.lre.embedding import Embedder, Known
from patchface.lre.enrolment import Enroller, varied_samples
from patchface.lre.evidence import GENERIC_GRADIENT_PRIOR, GRADIENT_PRIOR, PIXEL_PRIOR, as_score
from patchface.lre.fusion import Fusion
from patchface.lre.learning import Shared, learn_ensemble, learn_paper
from patchface.lre.left_out import outcomes, run_trials
from patchface.lre.parallel import one_blas_thread, slices, stage
from patchface.lre.params import EnsembleParams, LreParams
from patchface.lre.roster import Roster
from patchface.lre.scoring import Scorer
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import Fitted, PatchTrust, People, Sample, Scores, Training

if TYPE_CHECKING:
    from patchface.vision import Vision

Settings = LreParams | EnsembleParams
PILOT_PEOPLE = 48


@dataclass(frozen=True)
class LreEngine:
    scorer: Scorer
    fusion: Fusion

    @classmethod
    def fit(cls, people: People, params: Settings, training: Training) -> Fitted:
        progress, previous = training.progress, training.previous
        known = previous._embeddings_except(np.empty(0, int)) if isinstance(previous, cls) else {}
        with one_blas_thread():
            if isinstance(params, EnsembleParams):
                shared, details = learn_ensemble(people, params, stage(progress, 0, 0.3))
                embedder = Embedder.for_gallery(people, training) if params.embedding else None
            else:
                shared, details = learn_paper(people, params, stage(progress, 0, 0.3))
                embedder = None
            positions, kept = _kept_samples(people, shared, params)
            enroller = Enroller(shared.encoder, params.ridge, shared.unrelated, embedder, known)
            roster, own_residuals = enroller.roster(kept, stage(progress, 0.3, 0.8))
            scorer = _scorer(params, shared, roster, embedder, kept)
            trials = run_trials(scorer, kept, positions, own_residuals, stage(progress, 0.8, 1))
        fusion = Fusion()
        if embedder:
            margins = [trial.margins() for trial in trials]
            fusion = Fusion.learned(training.input, margins)
        details |= {"patches": len(shared.alpha), "embedding_share": fusion.share}
        prior = "lre" if isinstance(params, LreParams) else "ensemble"
        prior += " with embedding" if embedder else ""
        return Fitted(cls(scorer, fusion), outcomes(trials, fusion), details, bool(embedder), prior)

    def score(self, probes: Sequence[Sample]) -> Scores:
        scorer, shared = self.scorer, self.scorer.shared
        ranking, match = np.full((2, len(probes), len(scorer.roster)), -np.inf)
        gfc, weight = np.empty((2, len(probes), len(shared.alpha)))
        share, occlusion = np.empty((2, len(probes)))
        for part in slices(len(probes), scorer.batch_size):
            found = scorer.compare(probes[part], self.fusion.decisive)
            match[part, found.people] = matched = found.match(self.fusion)
            ranking[part, found.people] = as_score(matched) if found.votes is None else found.votes
            gfc[part], occlusion[part] = found.trust.gfc.T, found.trust.occlusion
            share[part] = self.fusion.shares(occlusion[part]) * found.embedded
            weight[part] = found.trust.weights.T * (1 - share[part, None])
        trust = PatchTrust(shared.encoder.layout.boxes, shared.alpha, gfc, weight, share, occlusion)
        return Scores(ranking, match, trust)

    def edited(self, keep: np.ndarray, added: People) -> Self:
        scorer, shared = self.scorer, self.scorer.shared
        # A person who gains a photo is dropped and added again, with all the old ones.
        known = self._embeddings_except(keep)
        ridge = scorer.params.ridge
        enroller = Enroller(shared.encoder, ridge, shared.unrelated, scorer.embedder, known)
        roster, _ = enroller.roster(_kept_samples(added, shared, scorer.params)[1])
        return replace(self, scorer=replace(scorer, roster=scorer.roster.edited(keep, roster)))

    def arrays(self) -> dict[str, np.ndarray]:
        return packing.pack(self.scorer, self.fusion)

    @classmethod
    def restore(cls, arrays: packing.Arrays, params: Settings, vision: Vision | None) -> Self:
        return cls(*packing.unpack(arrays, params, vision))

    def _embeddings_except(self, people: np.ndarray) -> Known:
        roster = self.scorer.roster
        return roster.known_views(np.delete(np.arange(len(roster)), people))


def _scorer(
    params: Settings, shared: Shared, roster: Roster, embedder: Embedder | None, people: People
) -> Scorer:
    gradient_prior = GENERIC_GRADIENT_PRIOR if shared.generic else GRADIENT_PRIOR
    prior = PIXEL_PRIOR if isinstance(params, LreParams) else gradient_prior
    scorer = Scorer(params, shared, roster, embedder, prior)
    if len(people) < ENOUGH_PEOPLE:
        return scorer
    # The prior fades as people are enrolled. Were it off, matches would drift from the threshold.
    deviation = scorer.usual_deviation([samples[0] for samples in people[:PILOT_PEOPLE]])
    return replace(scorer, prior=replace(prior, deviation=max(deviation, prior.deviation / 5)))


def _kept_samples(
    people: People, shared: Shared, params: Settings
) -> tuple[list[np.ndarray], People]:
    """The samples that are enrolled, after their positions among all the samples."""
    size, gradients = shared.encoder.size, shared.encoder.gradients
    positions, kept, start = [], [], 0
    for samples in people:
        chosen = varied_samples(samples, size, gradients, params.samples_kept)
        positions.append(start + chosen)
        kept.append([samples[row] for row in chosen])
        start += len(samples)
    return positions, kept

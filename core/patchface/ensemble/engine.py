"""The engine of `ensemble`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from patchface.ensemble import format1
from patchface.ensemble.embedding import Embedding, Known, known_views
from patchface.ensemble.evidence import GENERIC_GRADIENT_PRIOR, GRADIENT_PRIOR, as_score
from patchface.ensemble.fusion import Fusion
from patchface.ensemble.learning import Shared, learn
from patchface.ensemble.left_out import run_trials
from patchface.ensemble.params import EnsembleParams
from patchface.ensemble.scoring import Scorer
from patchface.ensemble.shortlist import sketch_of
from patchface.lre.enrolment import enrol, kept_samples, points_of, subspaces_of
from patchface.lre.left_out import OwnSamples
from patchface.lre.parallel import one_blas_thread, slices, stage
from patchface.lre.roster import BY_COORDINATE, BY_PERSON, Block, Roster
from patchface.lre.standing import PILOT_PEOPLE
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import Fitted, LeftOut, PatchTrust, Scores, Training
from patchface.samples import People, Sample
from patchface.stored import Arrays, pack, unpack
from patchface.vision import Vision


@dataclass(frozen=True)
class EnsembleEngine:
    params: EnsembleParams
    scorer: Scorer
    fusion: Fusion

    @classmethod
    def fit(cls, people: People, params: EnsembleParams, training: Training) -> Fitted:
        progress, previous = training.progress, training.previous
        known = previous._known_except(np.empty(0, int)) if isinstance(previous, cls) else {}
        with one_blas_thread():
            shared, details = learn(people, params, stage(progress, 0, 0.3))
            embedding = Embedding.for_gallery(people, training) if params.embedding else None
            kept = kept_samples(people, shared.gradients, params.samples_kept)
            build = partial(_block, shared, params.ridge, embedding, known)
            roster, left_out = enrol(kept.people, build, stage(progress, 0.3, 0.8))
            prior = GRADIENT_PRIOR if shared.order else GENERIC_GRADIENT_PRIOR
            scorer = Scorer(roster, embedding, shared, prior)
            if len(people) >= ENOUGH_PEOPLE:
                scorer = scorer.with_prior([samples[0] for samples in kept.people[:PILOT_PEOPLE]])
            own = OwnSamples.drawn(kept, left_out, params.seed)
            trials = run_trials(scorer, own, stage(progress, 0.8, 1))
        fusion = Fusion()
        if embedding:
            fusion = Fusion.learned(training.input, [trial.margins() for trial in trials])
        details |= {"patches": len(shared.alpha), "embedding_share": fusion.share}
        outcomes = LeftOut.joined([trial.outcome(fusion) for trial in trials])
        name = "ensemble with embedding" if embedding else "ensemble"
        return Fitted(cls(params, scorer, fusion), outcomes, details, bool(embedding), name)

    def score(self, probes: Sequence[Sample]) -> Scores:
        scorer, shared = self.scorer, self.scorer.shared
        ranking, match = np.full((2, len(probes), len(scorer.roster)), -np.inf)
        gfc, weight = np.empty((2, len(probes), len(shared.alpha)))
        share, occlusion = np.empty((2, len(probes)))
        for part in slices(len(probes), scorer.batch_size):
            found = scorer.compare(probes[part], self.fusion.decisive)
            match[part, found.people] = matched = found.match(self.fusion)
            ranking[part, found.people] = as_score(matched)
            gfc[part], occlusion[part] = found.trust.gfc.T, found.trust.occlusion
            share[part] = self.fusion.shares(occlusion[part]) * found.embedded
            weight[part] = found.trust.weights.T * (1 - share[part, None])
        trust = PatchTrust(shared.encoder.layout.boxes, shared.alpha, gfc, weight, share, occlusion)
        return Scores(ranking, match, trust)

    def edited(self, keep: np.ndarray, added: People) -> Self:
        scorer, shared = self.scorer, self.scorer.shared
        # A person who gains a photo is dropped and added again, with all the old ones.
        known = self._known_except(keep)
        build = partial(_block, shared, self.params.ridge, scorer.embedding, known)
        roster, _ = enrol(
            kept_samples(added, shared.gradients, self.params.samples_kept).people, build
        )
        return replace(self, scorer=replace(scorer, roster=scorer.roster.edited(keep, roster)))

    def arrays(self) -> Arrays:
        scorer = self.scorer
        arrays = pack(scorer) | pack(self.fusion, "fusion.")
        arrays |= pack(scorer.embedding) if scorer.embedding else {}
        return arrays | scorer.roster.arrays(BY_PERSON if scorer.shortlists else BY_COORDINATE)

    @classmethod
    def restore(cls, arrays: Arrays, params: EnsembleParams, vision: Vision | None) -> Self:
        embedder = vision and vision.embedder
        embedding = unpack(Embedding, arrays, embedder=embedder) if embedder else None
        scorer = unpack(Scorer, arrays, roster=Roster.restore(arrays), embedding=embedding)
        return cls(params, scorer, unpack(Fusion, arrays, "fusion."))

    @staticmethod
    def from_format1(arrays: Arrays) -> Arrays:
        return format1.converted(arrays)

    def _known_except(self, people: np.ndarray) -> Known:
        roster, embedding = self.scorer.roster, self.scorer.embedding
        return known_views(roster, np.delete(np.arange(len(roster)), people)) if embedding else {}


def _block(
    shared: Shared, ridge: float, embedding: Embedding | None, known: Known, people: People
) -> tuple[Block, np.ndarray]:
    points = points_of(people, shared.gradients, shared.encoder)
    block, left_out = subspaces_of(points, ridge, shared.unrelated)
    facts = {"sketch": sketch_of(points)} | (embedding.facts(people, known) if embedding else {})
    return Block(block.bases, block.facts | facts), left_out

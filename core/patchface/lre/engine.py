"""One engine for `lre`, `boosted-lre`, `adaptive-lre` and `ensemble`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
from threadpoolctl import threadpool_limits

from patchface.lre import packing
from patchface.lre.embedding import WHOLE_FACE, Embedder
from patchface.lre.enrolment import Enroller, varied_samples
from patchface.lre.evidence import as_score, fused
from patchface.lre.learning import Shared, learn_ensemble, learn_paper
from patchface.lre.left_out import left_out_comparisons
from patchface.lre.parallel import slices
from patchface.lre.params import EnsembleParams, LreParams
from patchface.lre.scoring import Comparison, Scorer
from patchface.models.engine import Fitted, LeftOut, PatchTrust, People, Sample, Scores, Training

if TYPE_CHECKING:
    from patchface.vision import Vision


@dataclass(frozen=True)
class LreEngine:
    scorer: Scorer
    embedder: Embedder | None
    embedding_share: float

    @classmethod
    def fit(cls, people: People, params: LreParams | EnsembleParams, training: Training) -> Fitted:
        def stage(start, end):
            return lambda fraction: training.progress(start + fraction * (end - start))

        # The work is spread over threads here, so BLAS must not spread it again.
        with threadpool_limits(1):
            if isinstance(params, EnsembleParams):
                shared, details = learn_ensemble(people, params, stage(0, 0.4))
                embedder = _embedder_for(people, training) if params.embedding else None
            else:
                shared, details = learn_paper(people, params, stage(0, 0.4))
                embedder = None
            chosen, kept = _chosen(people, shared, params)
            previous = training.previous
            known = previous.known() if isinstance(previous, LreEngine) else {}
            enroller = Enroller(shared.encoder, params.ridge, shared.unrelated, embedder)
            roster, own_residuals = enroller.roster(kept, known, stage(0.4, 0.8))
            scorer = Scorer(params, shared, roster)
            pairs, batches = left_out_comparisons(scorer, kept, own_residuals, stage(0.8, 1))
        engine = cls(scorer, embedder, 0.6 if embedder else 0.0)
        starts = np.cumsum([0, *map(len, people)])
        sample = np.array([starts[k] + chosen[k][i] for k, i in pairs])
        parts = []
        for part, (comparison, occlusion) in zip(slices(len(pairs), scorer.batch_size), batches):
            match = np.full((len(occlusion), len(people)), -np.inf)
            match[:, comparison.people] = engine._match(comparison, occlusion)[0]
            own = pairs[part, 0]
            alone = np.flatnonzero([len(kept[k]) == 1 for k in own])
            match[alone, own[alone]] = np.nan
            parts.append(vars(LeftOut.from_matches(sample[part], own, match)).values())
        left_out = LeftOut(*(np.concatenate(a) for a in zip(*parts)))
        details["patches"] = len(shared.alpha)
        return Fitted(engine, left_out, details, uses_embedding=embedder is not None)

    def known(self):
        return {
            int(digest): embedding
            for block in self.scorer.roster.blocks
            if block.embeddings.size
            for digests, embeddings in zip(block.digests, block.embeddings)
            for digest, embedding in zip(digests, embeddings)
        }

    def _match(self, comparison: Comparison, occlusion: np.ndarray):
        if comparison.embedding is None:
            return comparison.patches, np.zeros(len(occlusion))
        share = self.embedding_share * (1 - occlusion)
        return fused(comparison.patches, comparison.embedding, share[:, None]), share

    def score(self, probes: Sequence[Sample]) -> Scores:
        scorer = self.scorer
        ranking, match = np.full((2, len(probes), len(scorer.roster)), -np.inf)
        gfc, weight = np.empty((2, len(probes), len(scorer.shared.alpha)))
        share, occlusion = np.empty((2, len(probes)))
        for part in slices(len(probes), scorer.batch_size):
            read = scorer.read(probes[part])
            embeddings = self.embedder.of_probes(probes[part]) if self.embedder else None
            comparison = scorer.compare(read, embeddings)
            found, share[part] = self._match(comparison, read.occlusion)
            match[part, comparison.people] = found
            votes = comparison.votes
            ranking[part, comparison.people] = as_score(found) if votes is None else votes
            gfc[part], occlusion[part] = read.gfc.T, read.occlusion
            weight[part] = read.weights.T * (1 - share[part, None])
        boxes, alpha = scorer.shared.encoder.layout.boxes, scorer.shared.alpha
        return Scores(ranking, match, PatchTrust(boxes, alpha, gfc, weight, share, occlusion))

    def edited(self, keep: np.ndarray, added: People) -> Self:
        scorer, shared = self.scorer, self.scorer.shared
        enroller = Enroller(shared.encoder, scorer.params.ridge, shared.unrelated, self.embedder)
        roster, _ = enroller.roster(_chosen(added, shared, scorer.params)[1], {})
        return replace(self, scorer=replace(scorer, roster=scorer.roster.edited(keep, roster)))

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = packing.pack(self.scorer.shared, self.scorer.roster.tidied())
        arrays["embedding_share"] = np.array([self.embedding_share])
        return arrays | ({"alignment": self.embedder.alignment} if self.embedder else {})

    @classmethod
    def restore(
        cls, arrays: dict[str, np.ndarray], params: LreParams | EnsembleParams, vision: Vision | None
    ) -> Self:
        embedder = Embedder(vision, arrays["alignment"]) if vision and "alignment" in arrays else None
        shared, roster = packing.unpack(arrays, gradients=isinstance(params, EnsembleParams))
        return cls(Scorer(params, shared, roster), embedder, float(arrays["embedding_share"][0]))


def _embedder_for(people: People, training: Training) -> Embedder | None:
    vision = training.vision
    if not (vision and vision.embedding_name):
        return None
    if training.input == "photo":
        return Embedder(vision, WHOLE_FACE)
    alignment = vision.crop_alignment([face for samples in people for face in samples])
    return None if alignment is None else Embedder(vision, alignment)


def _chosen(
    people: People, shared: Shared, params: LreParams | EnsembleParams
) -> tuple[list[np.ndarray], People]:
    size, gradients = shared.encoder.size, shared.encoder.gradients
    chosen = [varied_samples(samples, size, gradients, params.samples_kept) for samples in people]
    return chosen, [[faces[i] for i in rows] for faces, rows in zip(people, chosen, strict=True)]

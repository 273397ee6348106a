"""Compares probes with the roster: Eq. 12 and 36 for the paper's methods, evidence for all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchface.lre.evidence import (
    EMBEDDING_PRIOR,
    PATCH_PRIOR,
    patch_evidence,
    standardised,
)
from patchface.lre.learning import Shared
from patchface.lre.params import AdaptiveLreParams, EnsembleParams, LreParams
from patchface.lre.posterior import patch_posteriors, relative_gfc, strangeness
from patchface.lre.roster import Roster
from patchface.lre.shortlist import EXHAUSTIVE_PEOPLE, shortlist
from patchface.lre.subspaces import residuals
from patchface.models.engine import Sample

# Even a patch that looks covered keeps a voice, for faces that are unusual all over.
WEIGHT_FLOOR = 0.02
FLOATS_AT_ONCE = 2**21


@dataclass(frozen=True)
class Probes:
    points: np.ndarray  # (T, n, d)
    gfc: np.ndarray  # (T, n)
    weights: np.ndarray  # (T, n), summing to one for each probe
    occlusion: np.ndarray  # (n,)


@dataclass(frozen=True)
class Own:
    """For gallery samples as probes: whose they are, and how that person scores without them."""

    person: np.ndarray  # (n,)
    residuals: np.ndarray  # (T, n)
    cosine: np.ndarray  # (n,)


@dataclass(frozen=True)
class Comparison:
    """n probes against P of the roster's people."""

    people: np.ndarray  # (P,)
    patches: np.ndarray  # (n, P), standardised
    embedding: np.ndarray | None  # (n, P), standardised
    votes: np.ndarray | None  # (n, P): the paper's weighted posteriors


@dataclass(frozen=True)
class Scorer:
    params: LreParams | EnsembleParams
    shared: Shared
    roster: Roster

    @property
    def shortlists(self) -> bool:
        return isinstance(self.params, EnsembleParams) and len(self.roster) > EXHAUSTIVE_PEOPLE

    @property
    def batch_size(self) -> int:
        if self.shortlists:
            return 1
        largest = max(block.bases[..., 0].size for block in self.roster.blocks)
        everybody = len(self.shared.alpha) * len(self.roster)
        return int(np.clip(4 * FLOATS_AT_ONCE // max(largest, everybody), 1, 64))

    def read(self, faces: Sequence[Sample]) -> Probes:
        encoder, alpha = self.shared.encoder, self.shared.alpha[:, None]
        patches = encoder.layout.cut(encoder.features(faces))
        generic, total = encoder.space.generic_residuals(patches)
        gfc = self.shared.clean.gfc(strangeness(generic, total)) * patches.any(axis=2)
        occlusion = np.mean(gfc < 0.5, axis=0)
        if isinstance(self.params, EnsembleParams):
            weights = alpha * (gfc + WEIGHT_FLOOR)
        elif isinstance(self.params, AdaptiveLreParams):
            gfc = relative_gfc(generic, as_printed=self.params.gfc_scale == "printed")
            weights = alpha**self.params.fading * gfc
        else:
            gfc = relative_gfc(generic, as_printed=False)
            weights = np.broadcast_to(alpha, gfc.shape)
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        return Probes(encoder.space.represent(patches), gfc, weights, occlusion)

    def compare(
        self, probes: Probes, embeddings: np.ndarray | None, own: Own | None = None
    ) -> Comparison:
        cosines = None if embeddings is None else self._cosines(embeddings, own)
        people, cohort, squared = self._residuals(probes, cosines)
        if own:
            mine = people == own.person[:, None]
            squared[:, mine] = own.residuals[:, mine.any(axis=1)]
        else:
            mine = np.zeros(squared.shape[1:], bool)
        evidence = patch_evidence(squared, self.roster.chance[people], probes.weights)
        return Comparison(
            people,
            standardised(evidence, cohort, mine, PATCH_PRIOR),
            None
            if cosines is None
            else standardised(cosines[:, people], cohort, mine, EMBEDDING_PRIOR),
            None
            if isinstance(self.params, EnsembleParams)
            else np.einsum("tn,tnk->nk", probes.weights, patch_posteriors(squared)),
        )

    def _cosines(self, embeddings: np.ndarray, own: Own | None) -> np.ndarray:
        cosines = self.roster.gather(
            [embeddings @ block.templates[:, 0].T for block in self.roster.blocks]
        )
        if own:
            cosines[np.arange(len(cosines)), own.person] = own.cosine
        return cosines

    def _residuals(
        self, probes: Probes, cosines: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The people scored, which of them are the cohort, and their (T, n, P) residuals."""
        roster = self.roster
        if not self.shortlists:
            squared = [residuals(block.bases, probes.points) for block in roster.blocks]
            return np.arange(len(roster)), np.ones(len(roster), bool), roster.gather(squared)
        people, cohort = shortlist(
            roster, probes.points[:, 0], probes.weights[:, 0], None if cosines is None else cosines[0]
        )
        found = np.empty((len(probes.points), 1, len(people)), np.float32)
        for block, which, places in roster.located(people):
            found[:, :, which] = residuals(block.bases.take(places, axis=1), probes.points)
        return people, cohort, found

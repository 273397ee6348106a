"""Compares probes with the roster: Eq. 12 and 36 for the paper's methods, evidence for all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchface.lre.cover import cover_cues
from patchface.lre.embedding import Embedder
from patchface.lre.evidence import (
    EMBEDDING_PRIOR,
    Prior,
    gradient_evidence,
    over_patches,
    pixel_evidence,
    standardised,
)
from patchface.lre.fusion import Fusion
from patchface.lre.learning import Shared
from patchface.lre.params import AdaptiveLreParams, EnsembleParams, LreParams
from patchface.lre.posterior import patch_posteriors, relative_gfc
from patchface.lre.roster import Roster
from patchface.lre.shortlist import EXHAUSTIVE_PEOPLE, shortlist
from patchface.lre.subspaces import residuals
from patchface.models.engine import Sample

# Even a patch that looks covered keeps a voice, for faces that are unusual all over.
WEIGHT_FLOOR = 0.02
RIM_WEIGHT = 0.05
FLOATS_AT_ONCE = 2**23


@dataclass(frozen=True)
class Own:
    """For gallery samples as probes: whose they are, and how that person scores without them."""

    person: np.ndarray  # (n,)
    residuals: np.ndarray  # (T, n)
    embeddings: np.ndarray  # (n, 128)
    cosine: np.ndarray  # (n,)


@dataclass(frozen=True)
class Trust:
    gfc: np.ndarray  # (T, n)
    weights: np.ndarray  # (T, n), summing to one for each probe
    occlusion: np.ndarray  # (n,)
    doubt: np.ndarray  # (n,): taken off every match of an image that is not laid out like a face


@dataclass(frozen=True)
class Comparison:
    """n probes against P of the roster's people."""

    people: np.ndarray  # (P,)
    trust: Trust
    patches: np.ndarray  # (n, P), standardised
    embedding: np.ndarray  # (n, P), standardised; zero for a probe that was not embedded
    embedded: np.ndarray  # (n,)
    votes: np.ndarray | None  # (n, P): the paper's weighted posteriors

    def match(self, fusion: Fusion) -> np.ndarray:
        both = fusion.match(self.patches, self.embedding, self.trust.occlusion)
        return np.where(self.embedded[:, None], both, self.patches) - self.trust.doubt[:, None]


@dataclass(frozen=True)
class Scorer:
    params: LreParams | EnsembleParams
    shared: Shared
    roster: Roster
    embedder: Embedder | None
    prior: Prior

    @property
    def shortlists(self) -> bool:
        return isinstance(self.params, EnsembleParams) and len(self.roster) > EXHAUSTIVE_PEOPLE

    @property
    def batch_size(self) -> int:
        if self.shortlists:
            return 1
        largest = max(block.bases[..., 0].size for block in self.roster.blocks)
        everybody = len(self.shared.alpha) * len(self.roster)
        return min(FLOATS_AT_ONCE // max(largest, everybody) + 1, 64)

    def compare(
        self, faces: Sequence[Sample], decisive: float = np.inf, own: Own | None = None
    ) -> Comparison:
        """A probe whose patches reach `decisive` for somebody is not embedded."""
        points, trust = self._read(faces)
        people, cohort = np.arange(len(self.roster)), np.ones(len(self.roster), bool)
        everyone, cosines = np.ones(len(faces), bool), None
        if self.shortlists:
            cosines = self._cosines(faces, trust, everyone, own) if self.embedder else None
            people, cohort = shortlist(
                self.roster, points, trust.weights, cosines, own.person if own else None
            )
        squared = self._residuals(points, people)
        absent = np.zeros(squared.shape[1:], bool)
        if own:
            absent = people == own.person[:, None]
            squared[:, absent] = own.residuals
        evidence = self._evidence(squared, people, trust)
        patches = standardised(evidence, cohort, absent, self.prior)

        embedded = (patches.max(axis=1) < decisive) & (self.embedder is not None)
        embedding = np.zeros_like(patches)
        if embedded.any():
            cosines = self._cosines(faces, trust, embedded, own) if cosines is None else cosines
            embedding[embedded] = standardised(
                cosines[:, people], cohort, absent[embedded], EMBEDDING_PRIOR
            )
        votes = None
        if isinstance(self.params, LreParams):
            votes = over_patches(patch_posteriors(squared), trust.weights)
        return Comparison(people, trust, patches, embedding, embedded, votes)

    def usual_deviation(self, faces: Sequence[Sample]) -> float:
        """Of non-matches' evidence, from one face of each of the first people."""
        points, trust = self._read(faces)
        people = np.arange(len(faces))
        evidence = self._evidence(self._residuals(points, people), people, trust)
        others = evidence[people != people[:, None]].reshape(len(faces), -1)
        return float(np.median(others.std(axis=1, ddof=1)))

    def _evidence(self, squared: np.ndarray, people: np.ndarray, trust: Trust) -> np.ndarray:
        chance = self.roster.chance[people]
        if isinstance(self.params, LreParams):
            return pixel_evidence(squared, chance, trust.weights)
        return gradient_evidence(squared, chance, trust.weights, self.shared.generic)

    def _read(self, faces: Sequence[Sample]) -> tuple[np.ndarray, Trust]:
        """The faces' (T, n, d) points, and how far to trust each."""
        encoder, alpha = self.shared.encoder, self.shared.alpha[:, None]
        patches = encoder.layout.cut(encoder.features(faces))
        generic, total = encoder.space.generic_residuals(patches)
        cues = cover_cues(encoder.space, patches, (generic, total))
        gfc = self.shared.clean.gfc(cues)
        occlusion = np.mean(gfc < 0.5, axis=0)
        if isinstance(self.params, EnsembleParams):
            weights = alpha * (gfc + WEIGHT_FLOOR)
            weights *= np.where(self.shared.clean.uncovered(cues), 1, RIM_WEIGHT)
        elif isinstance(self.params, AdaptiveLreParams):
            gfc = relative_gfc(generic, as_printed=self.params.gfc_scale == "printed")
            weights = alpha**self.params.fading * gfc
        else:
            gfc = relative_gfc(generic, as_printed=False)
            weights = np.broadcast_to(alpha, gfc.shape)
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        doubt = self.shared.order.doubt(patches, weights)
        return encoder.space.represent(patches), Trust(gfc, weights, occlusion, doubt)

    def _residuals(self, points: np.ndarray, people: np.ndarray) -> np.ndarray:
        roster = self.roster
        if len(people) == len(roster):
            return roster.gather([residuals(block.bases, points) for block in roster.blocks])
        squared = np.empty((*points.shape[:2], len(people)), np.float32)
        for block, which, places in roster.located(people):
            squared[:, :, which] = residuals(block.bases.take(places, axis=1), points)
        return squared

    def _cosines(
        self, faces: Sequence[Sample], trust: Trust, wanted: np.ndarray, own: Own | None
    ) -> np.ndarray:
        """(wanted probes, K), each against the templates under the cover that it seems to wear."""
        assert self.embedder
        rows = np.flatnonzero(wanted).tolist()
        embeddings = own.embeddings if own else self.embedder.of_probes([faces[i] for i in rows])
        covers = self.embedder.templates_for(self.shared.encoder.layout.boxes, trust.gfc[:, rows])
        cosines = np.empty((len(rows), len(self.roster)), np.float32)
        for cover in np.unique(covers):
            wearing = embeddings[covers == cover]
            cosines[covers == cover] = self.roster.gather(
                [wearing @ block.templates[:, cover].T for block in self.roster.blocks]
            )
        if own:
            cosines[np.arange(len(rows)), own.person] = own.cosine
        return cosines

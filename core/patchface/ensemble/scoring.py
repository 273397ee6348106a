"""Compares probes with the roster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from patchface.ensemble.cover import cover_cues
from patchface.ensemble.embedding import Embedding
from patchface.ensemble.evidence import EMBEDDING_PRIOR, gradient_evidence
from patchface.ensemble.fusion import Fusion
from patchface.ensemble.learning import Shared
from patchface.ensemble.shortlist import EXHAUSTIVE_PEOPLE, shortlist
from patchface.lre.left_out import OwnSamples
from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.lre.standing import Prior, standardised
from patchface.samples import Sample
from patchface.stored import stored

# Even a patch that looks covered keeps a voice, for faces that are unusual all over.
WEIGHT_FLOOR = 0.02
RIM_WEIGHT = 0.05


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

    def match(self, fusion: Fusion) -> np.ndarray:
        both = fusion.match(self.patches, self.embedding, self.trust.occlusion)
        return np.where(self.embedded[:, None], both, self.patches) - self.trust.doubt[:, None]


@dataclass(frozen=True)
class Scorer:
    roster: Roster
    embedding: Embedding | None
    shared: Shared = stored("shared")
    prior: Prior = stored("prior")

    @property
    def shortlists(self) -> bool:
        return len(self.roster) > EXHAUSTIVE_PEOPLE

    @property
    def batch_size(self) -> int:
        return 1 if self.shortlists else self.roster.batch_size

    def compare(
        self, faces: Sequence[Sample], decisive: float = np.inf, own: OwnSamples | None = None
    ) -> Comparison:
        """A probe whose patches reach `decisive` for somebody is not embedded."""
        points, trust = self._read(faces)
        people, cohort = np.arange(len(self.roster)), np.ones(len(self.roster), bool)
        everyone, cosines = np.ones(len(faces), bool), None
        if self.shortlists:
            cosines = self._cosines(faces, trust, everyone, own) if self.embedding else None
            people, cohort = shortlist(
                self.roster, points, trust.weights, cosines, own.person if own else None
            )
        squared = self.roster.residuals(points, people)
        absent = own.leave_out(squared, people) if own else np.zeros(squared.shape[1:], bool)
        evidence = self._evidence(squared, people, trust)
        patches = standardised(evidence, cohort, absent, self.prior)

        embedded = (patches.max(axis=1) < decisive) & (self.embedding is not None)
        embedding = np.zeros_like(patches)
        if embedded.any():
            cosines = self._cosines(faces, trust, embedded, own) if cosines is None else cosines
            embedding[embedded] = standardised(
                cosines[:, people], cohort, absent[embedded], EMBEDDING_PRIOR
            )
        return Comparison(people, trust, patches, embedding, embedded)

    def with_prior(self, faces: Sequence[Sample]) -> Self:
        """From one face of each of the first people."""
        points, trust = self._read(faces)
        people = np.arange(len(faces))
        evidence = self._evidence(self.roster.residuals(points, people), people, trust)
        return replace(self, prior=self.prior.measured(evidence))

    def _evidence(self, squared: np.ndarray, people: np.ndarray, trust: Trust) -> np.ndarray:
        chance = self.roster.fact("chance")[people]
        return gradient_evidence(squared, chance, trust.weights, not self.shared.order)

    def _read(self, faces: Sequence[Sample]) -> tuple[np.ndarray, Trust]:
        """The faces' (T, n, d) points, and how far to trust each."""
        shared = self.shared
        patches = shared.encoder.layout.cut(shared.gradients.of(faces))
        cues = cover_cues(shared.generic, patches)
        gfc = shared.clean.gfc(cues)
        weights = shared.alpha[:, None] * (gfc + WEIGHT_FLOOR)
        weights *= np.where(shared.clean.uncovered(cues), 1, RIM_WEIGHT)
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        doubt = shared.order.doubt(patches, weights) if shared.order else np.zeros(len(faces))
        trust = Trust(gfc, weights, np.mean(gfc < 0.5, axis=0), doubt)
        return shared.encoder.represent(patches), trust

    def _cosines(
        self, faces: Sequence[Sample], trust: Trust, wanted: np.ndarray, own: OwnSamples | None
    ) -> np.ndarray:
        """(wanted probes, K), each against the templates under the cover that it seems to wear."""
        assert self.embedding
        rows = np.flatnonzero(wanted).tolist()
        if own:
            views = [
                block.facts["views"][places[0], : block.bases.shape[2]]
                for person in own.person
                for block, _, places in self.roster.located(np.array([person]))
            ]
            embeddings = np.stack([each[row] for each, row in zip(views, own.row, strict=True)])
        else:
            embeddings = self.embedding.of_probes([faces[i] for i in rows])
        covers = self.embedding.templates_for(self.shared.encoder.layout.boxes, trust.gfc[:, rows])
        cosines = np.empty((len(rows), len(self.roster)), np.float32)
        for cover in np.unique(covers):
            wearing = embeddings[covers == cover]
            cosines[covers == cover] = self.roster.gather(
                [wearing @ block.facts["templates"][:, cover].T for block in self.roster.blocks]
            )
        if own:
            rest = unit(np.stack([each.sum(axis=0) for each in views]) - embeddings)
            cosines[np.arange(len(rows)), own.person] = np.einsum("nd,nd->n", embeddings, rest)
        return cosines

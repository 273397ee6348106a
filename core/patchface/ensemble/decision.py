"""Turns what the members found into one match, in deviations above a stranger's.

Every number here is fitted by `python -m benchmarks.calibrate decision`.
"""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from patchface.ensemble.standing import Prior, standing
from patchface.models.calibration import ImpostorTail
from patchface.samples import InputKind
from patchface.stored import read_fitted, stored

Space = Literal["learned", "generic"]  # whether the gallery could show how faces vary by place


@dataclass(frozen=True)
class Findings:
    """n probes against P people."""

    patches: np.ndarray  # (n, P) evidence
    likeness: np.ndarray  # (n, P, kinds)
    troubles: np.ndarray  # (n, 6): each probe's flaws, and the share of it that is covered
    doubt: np.ndarray  # (n,)
    cohort: np.ndarray  # (n, P): the people who may show how a non-match scores
    embedding: np.ndarray | None = None  # (n, P) cosines, in the embedder's own deviations
    patch_cohort: np.ndarray | None = None  # (n, P), if only these had their patches scored


@dataclass(frozen=True)
class Member:
    """How strangers score with one member: a prior, and how much each kind of likeness adds."""

    prior: Prior = stored("prior")
    lifts: np.ndarray = stored("lifts")  # (kinds,)

    def standing(self, scores: np.ndarray, found: Findings) -> np.ndarray:
        return standing(scores - found.likeness @ self.lifts, found.cohort, self.prior)


@dataclass(frozen=True)
class Fusion:
    embedding: Member = stored("embedding")
    # The log of the patches' weight beside the embedding's 1, and what each trouble adds to it.
    log_weight: float = stored("log_weight")
    weight_slopes: np.ndarray = stored("weight_slopes")  # (6,)
    # Patches that stand far out can evidently tell, so beyond this they count for more.
    telling_from: float = stored("telling_from")
    telling_gain: float = stored("telling_gain")
    eases: np.ndarray = stored("eases")  # (6,): a poor probe seldom matches anybody well
    correlation: float = stored("correlation")  # of the two members, for strangers
    # A probe whose patches stand this far out is not embedded, which spares most of its time.
    decisive: float = stored("decisive")

    def match(
        self, patches: np.ndarray, embedding: np.ndarray, found: Findings
    ) -> tuple[np.ndarray, np.ndarray]:
        """From the two members' (n, P) standings: the match, and the embedding's (n,) share."""
        weight = np.exp(self.log_weight + found.troubles @ self.weight_slopes)[:, None]
        telling = patches + self.telling_gain * np.maximum(patches - self.telling_from, 0)
        deviation = np.sqrt(1 + weight**2 + 2 * self.correlation * weight)
        both = (embedding + weight * telling) / deviation + (found.troubles @ self.eases)[:, None]
        embedded = patches.max(axis=1, keepdims=True) < self.decisive
        return np.where(embedded, both, patches), (embedded / (1 + weight))[:, 0]


@dataclass(frozen=True)
class Decision:
    patches: Member = stored("patches")
    fusion: Fusion | None = stored("fusion")
    tail: ImpostorTail = stored("tail")

    @classmethod
    def fitted(cls, input: InputKind, space: Space, embedded: bool) -> Self:
        return read_fitted(cls, decision_name(input, space, embedded))

    def with_caution(self, deviations: float) -> Self:
        """For an embedder under which strangers may score this much higher than expected."""
        assert self.fusion
        member = self.fusion.embedding
        member = replace(member, prior=replace(member.prior, mean=member.prior.mean + deviations))
        return replace(self, fusion=replace(self.fusion, embedding=member))

    def undecided(self, found: Findings) -> np.ndarray:
        """(n,): the probes that need the embedding."""
        if self.fusion is None:
            return np.zeros(len(found.patches), bool)
        return self.patches.standing(found.patches, found).max(axis=1) < self.fusion.decisive

    def match(self, found: Findings) -> tuple[np.ndarray, np.ndarray]:
        """The (n, P) match, and the embedding's (n,) share of it."""
        scored = found if found.patch_cohort is None else replace(found, cohort=found.patch_cohort)
        match, share = self.patches.standing(found.patches, scored), np.zeros(len(found.patches))
        if self.fusion and found.embedding is not None:
            embedding = self.fusion.embedding.standing(found.embedding, found)
            match, share = self.fusion.match(match, embedding, found)
        return match - found.doubt[:, None], share


def decision_name(input: InputKind, space: Space, embedded: bool) -> str:
    return f"decision-{input}-{space}-{'embedding' if embedded else 'patches'}"

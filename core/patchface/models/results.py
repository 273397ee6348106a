"""What a model says about a probe, and about its own training."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, Field


@dataclass(frozen=True)
class Candidate:
    subject: str
    score: float
    confidence: float


@dataclass(frozen=True)
class Patches:
    """The T patches of one decision. T is zero for a method that has none."""

    boxes: np.ndarray  # (T, 4): x, y, width, height, in fractions of the aligned face
    alpha: np.ndarray  # (T,): learned weights, which sum to one; the same for every probe
    gfc: np.ndarray  # (T,): Generic Face Confidence, 0 to 1
    weight: np.ndarray  # (T,): share of this decision


@dataclass(frozen=True)
class Identification:
    subject: str | None  # None for a stranger
    confidence: float
    threshold: float
    candidates: list[Candidate]
    patches: Patches
    embedding_weight: float
    occlusion: float | None  # None from a method that cannot tell
    converged: bool


@dataclass(frozen=True)
class Verification:
    verified: bool
    confidence: float
    threshold: float


class Confusion(BaseModel):
    """Two people who would be named as each other, were either one a stranger."""

    subjects: tuple[str, str]
    samples: int


class SuspectSample(BaseModel):
    """A sample that seems to show somebody else than its own person."""

    subject: str
    sample: int = Field(description="Position among that person's samples, from 0")
    looks_like: str | None = Field(description="Null when it is like nobody in the gallery")


class TrainingReport(BaseModel):
    people: int
    samples: int
    threshold: float
    expected_fpir: float = Field(description="Share of strangers who will be named")
    left_out_samples: int | None = Field(None, description="What the next two figures rest on")
    expected_fnir: float | None = Field(description="Share of known faces that will not be")
    left_out_accuracy: float | None = Field(description="Rank-1 on left-out gallery samples")
    confused: list[Confusion]
    suspects: list[SuspectSample]
    warnings: list[str] = Field([], description="They hold no names")
    details: dict[str, Any] = Field(description="The method's own figures")

    def without(self, subjects: Set[str]) -> Self:
        """With no mention of these people. The figures stay those of the training."""
        confused = [pair for pair in self.confused if subjects.isdisjoint(pair.subjects)]
        suspects = [
            each.model_copy(update={"looks_like": None}) if each.looks_like in subjects else each
            for each in self.suspects
            if each.subject not in subjects
        ]
        return self.model_copy(update={"confused": confused, "suspects": suspects})

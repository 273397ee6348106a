"""The interface behind which every method fits, scores, saves and loads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from patchface.models.calibration import ImpostorTail
from patchface.models.people import Person
from patchface.samples import InputKind, Sample
from patchface.stored import Arrays

if TYPE_CHECKING:
    from patchface.vision import Vision

Progress = Callable[[float], None]


class Params(BaseModel):
    """Settings that every method takes. Each method's own subclass bounds the rest."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    photo_defaults: ClassVar[dict[str, Any]] = {}  # in a gallery of photos

    seed: int = Field(0, ge=0, lt=2**32)
    fpir: float = Field(0.01, ge=1e-6, le=0.5, description="Share of strangers who may be named")


@dataclass(frozen=True)
class Training:
    """What an engine may draw on while it fits."""

    input: InputKind
    vision: Vision | None = None
    progress: Progress = lambda fraction: None
    previous: Engine | None = None  # with the same embedder; it only spares work
    scratch: Path | None = None  # a folder for what need not stay in memory


@dataclass(frozen=True)
class PatchTrust:
    """How far each of T patches counted, for each of n probes."""

    boxes: np.ndarray  # (T, 4): x, y, width, height, in fractions of the face
    alpha: np.ndarray  # (T,)
    gfc: np.ndarray  # (n, T)
    weight: np.ndarray  # (n, T): with embedding_weight, sums to one
    embedding_weight: np.ndarray  # (n,)
    occlusion: np.ndarray  # (n,); NaN where the method cannot tell


@dataclass(frozen=True)
class Scores:
    """n probes against K people. Higher is closer; -inf is a person ruled out unscored."""

    ranking: np.ndarray  # (n, K): the method's own score, which orders the candidates
    match: np.ndarray  # (n, K): an absolute similarity, on which strangers are rejected
    patches: PatchTrust | None = None
    converged: np.ndarray | None = None  # (n,), from methods that iterate


@dataclass(frozen=True)
class LeftOut:
    """Gallery samples matched as probes, to calibrate on. Each field has one entry a sample."""

    sample: np.ndarray  # position among all the samples, person by person
    genuine: np.ndarray  # match with the person's other samples; NaN where there are none
    rival: np.ndarray  # the best other person
    impostor: np.ndarray  # match with the rival, as if the sample's person were a stranger
    outsider: np.ndarray  # whether it lies apart from most of its person's samples

    @classmethod
    def from_matches(cls, sample: np.ndarray, own: np.ndarray, match: np.ndarray) -> Self:
        """From (n, K) matches whose column `own` was scored without the sample itself."""
        rows = np.arange(len(own))
        others = match.copy()
        others[rows, own] = -np.inf
        rival = others.argmax(axis=1)
        genuine = np.where(np.isfinite(match[rows, own]), match[rows, own], np.nan)
        return cls(sample, genuine, rival, others[rows, rival], np.zeros(len(own), bool))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(frozen=True)
class Fitted:
    engine: Engine
    left_out: LeftOut
    details: dict[str, Any] = field(default_factory=dict)  # JSON, for the training report
    uses_embedding: bool = False
    tail: ImpostorTail | None = None  # Without one, a match must be a cosine.
    learned_from: Sequence[int] | None = None  # who left a trace in the shared parts; None is all


@dataclass(frozen=True)
class Converted:
    """A model of an older format."""

    engine: Engine
    tail: ImpostorTail | None = None  # if its matches are now on another scale


class Engine(Protocol):
    """A method. People are positions; their names and their acceptance belong to the Model."""

    @classmethod
    def fit(cls, people: Sequence[Person], params: Any, training: Training) -> Fitted: ...

    def score(self, probes: Sequence[Sample]) -> Scores:
        """Safe to call from several threads at once."""

    def edited(self, keep: np.ndarray, added: Sequence[Person]) -> Self:
        """A new engine on the people at `keep`, then `added`, with the shared parts frozen."""

    def arrays(self) -> Arrays:
        """Everything that `restore` needs, as plain numeric arrays."""

    @classmethod
    def restore(cls, arrays: Arrays, params: Any, vision: Vision | None) -> Self:
        """The arrays are memory-mapped and read-only."""

    @classmethod
    def from_format1(
        cls, arrays: Arrays, params: Any, input: InputKind, vision: Vision
    ) -> Converted:
        """As `restore`, from the arrays of the first format."""


@runtime_checkable
class Shortlisting(Protocol):
    """An engine that may rule people out unscored."""

    def including(self, person: int) -> Engine:
        """The same engine, but it always scores this person."""

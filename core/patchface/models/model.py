"""A trained model: an engine, the names of its people, and the rule for accepting a match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from patchface.errors import InputError
from patchface.models.blank import is_blank_or_noise
from patchface.models.calibration import ImpostorTail, threshold_for
from patchface.models.engine import Engine, Params, Scores, Shortlisting
from patchface.models.people import Views, people_of
from patchface.models.results import (
    Candidate,
    Identification,
    Patches,
    TrainingReport,
    Verification,
)
from patchface.samples import InputKind, Sample, check_samples

NO_PATCHES = Patches(np.empty((0, 4)), np.empty(0), np.empty(0), np.empty(0))
SURELY = 0.9  # A plain choice: the confidence that one stranger in a thousand reaches.


@dataclass(frozen=True)
class Model:
    """Immutable, and safe to share between threads. Rename people with `dataclasses.replace`."""

    method: str
    params: Params
    input: InputKind
    subjects: tuple[str, ...]
    engine: Engine
    tail: ImpostorTail
    report: TrainingReport
    detector: str | None = None  # what aligned the photos it was built from
    embedding: str | None = None
    embedding_id: str | None = None
    vector_length: int | None = None
    outdated: bool = False  # converted from an older format, and likely to gain from a training
    origin: dict[str, Any] = field(default_factory=dict)  # the caller's JSON, saved with the model
    # Who left a trace in the parts that all people share, by their names at training. Only a new
    # training erases one of these. None is everybody.
    learned_from: tuple[str, ...] | None = None

    @property
    def threshold(self) -> float:
        return threshold_for(self.params.fpir)

    def identify(
        self, probes: Sequence[Sample], *, top_k: int = 5, threshold: float | None = None
    ) -> list[Identification]:
        if len(probes) == 0:
            return []
        scores = self.score(probes)
        return [self.decide(scores, row, top_k, threshold) for row in range(len(probes))]

    def verify(
        self, probe: Sample, subject: str, *, threshold: float | None = None
    ) -> Verification:
        """One comparison gives a stranger one chance, whatever the size of the gallery."""
        position = self.position(subject)
        if position is None:
            raise InputError("unknown_subject", f"{subject!r} is not enrolled in this model.")
        threshold = self.threshold if threshold is None else threshold
        engine = self.engine
        engine = engine.including(position) if isinstance(engine, Shortlisting) else engine
        match = replace(self, engine=engine).score([probe]).match[0]
        claimed = match[position]
        confidence = float(self.tail.confidence(claimed, people=1))
        # A face that is surely somebody else's is refused, unless it fits both names.
        fits, best = self.tail.confidence([claimed, match.max()], len(match))
        if fits < threshold and best >= max(threshold, SURELY):
            confidence = 0.0
        return Verification(confidence >= threshold, confidence, threshold)

    def score(self, probes: Sequence[Sample]) -> Scores:
        if not self.subjects:
            raise InputError("nothing_enrolled", "Nobody is enrolled. Enrol someone first.")
        probes = check_samples(probes, self.input, self.vector_length)
        scores = self.engine.score(probes)
        if self.input == "crop":  # In a photo, the detector has seen a face.
            scores.match[[is_blank_or_noise(probe) for probe in probes]] = -np.inf
        return scores

    def position(self, subject: str) -> int | None:
        """Where in `subjects` this name is. Among many people it is far quicker than `index`."""
        alike = np.flatnonzero(self._hashes == hash(subject)).tolist()
        return next((index for index in alike if self.subjects[index] == subject), None)

    def updated(self, changes: Mapping[str, Sequence[Sample]], views: Views | None = None) -> Self:
        """This model with each named person's samples replaced. No samples removes the person."""
        changes = {str(subject): samples for subject, samples in changes.items()}  # 7 is "7".
        added = people_of(changes, self.input, self.vector_length, views)
        names = tuple(person.name for person in added)
        dropped = sorted(index for index in map(self.position, changes) if index is not None)
        keep = np.delete(np.arange(len(self.subjects)), dropped)
        removed, taught = changes.keys() - set(names), self.learned_from
        model = replace(
            self,
            subjects=_without(self.subjects, dropped) + names,
            engine=self.engine.edited(keep, added),
            report=self.report.without(removed),
            learned_from=taught and tuple(name for name in taught if name not in removed),
        )
        vars(model)["_hashes"] = np.concatenate([self._hashes[keep], _hashes_of(names)])
        return model

    @cached_property
    def _hashes(self) -> np.ndarray:
        return _hashes_of(self.subjects)

    def decide(
        self, scores: Scores, row: int, top_k: int, threshold: float | None
    ) -> Identification:
        threshold = self.threshold if threshold is None else threshold
        ranking = scores.ranking[row]
        scored = np.flatnonzero(np.isfinite(ranking))
        best = scored[np.argsort(-ranking[scored], kind="stable")[:top_k]]
        confidences = self.tail.confidence(scores.match[row, best], len(self.subjects))
        candidates = [
            Candidate(self.subjects[person], float(ranking[person]), float(confidence))
            for person, confidence in zip(best, confidences, strict=True)
        ]
        first, trust = candidates[0], scores.patches
        occlusion = float(trust.occlusion[row]) if trust else np.nan
        return Identification(
            subject=first.subject if first.confidence >= threshold else None,
            confidence=first.confidence,
            threshold=threshold,
            candidates=candidates,
            patches=Patches(trust.boxes, trust.alpha, trust.gfc[row], trust.weight[row])
            if trust
            else NO_PATCHES,
            embedding_weight=float(trust.embedding_weight[row]) if trust else 0.0,
            occlusion=None if np.isnan(occlusion) else occlusion,
            converged=scores.converged is None or bool(scores.converged[row]),
        )


def _hashes_of(names: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(hash, names), np.int64, len(names))


def _without(names: tuple[str, ...], positions: list[int]) -> tuple[str, ...]:
    """By whole runs, which is many times quicker than name by name."""
    if not positions:
        return names
    kept: list[str] = []
    for before, after in pairwise([-1, *positions, len(names)]):
        kept += names[before + 1 : after]
    return tuple(kept)

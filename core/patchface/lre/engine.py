"""The paper's three methods: one engine, composed with a way to learn weights and to apply them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from patchface.lre import format1
from patchface.lre.enrolment import chance_of, enrol, kept_samples, points_of
from patchface.lre.learning import Shared, learn
from patchface.lre.left_out import OwnSamples
from patchface.lre.parallel import map_slices, one_blas_thread, slices, stage
from patchface.lre.params import LreParams
from patchface.lre.posterior import (
    adaptive_weights,
    mean_scaled_gfc,
    over_patches,
    patch_posteriors,
    printed_gfc,
)
from patchface.lre.rejection import Rejection, chance_by_count
from patchface.lre.roster import BY_COORDINATE, Block, Roster
from patchface.lre.subspaces import subspace_bases
from patchface.lre.weighting import Boosting, Direct, Learner
from patchface.models.calibration import ImpostorTail, measured_tail
from patchface.models.engine import Converted, Fitted, LeftOut, PatchTrust, Scores, Training
from patchface.models.people import Person
from patchface.samples import InputKind, People, Sample
from patchface.stored import Arrays, pack, read_fitted, stored, unpack
from patchface.vision import Vision


@dataclass(frozen=True)
class Reading:
    squared: np.ndarray  # (T, n, K) residuals
    gfc: np.ndarray  # (T, n)
    weights: np.ndarray  # (T, n), summing to one for each probe


@dataclass(frozen=True)
class LreEngine:
    params: Any
    roster: Roster
    shared: Shared = stored("shared")
    rejection: Rejection = stored("rejection", Rejection())

    @staticmethod
    def learner(params: Any) -> Learner:
        return Direct()

    def weigh(self, generic_residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The (T, n) GFC and weights. Plain LRE reports the GFC, and does not heed it."""
        gfc = mean_scaled_gfc(generic_residuals)
        return gfc, np.broadcast_to(self.shared.alpha[:, None], gfc.shape)

    @classmethod
    def fit(cls, people: Sequence[Person], params: LreParams, training: Training) -> Fitted:
        progress = training.progress
        with one_blas_thread():
            shared, details = learn(people, params, cls.learner(params), stage(progress, 0, 0.3))
            kept = kept_samples(people, shared.pixels, params.samples_kept)
            engine = cls(params, Roster.empty(), shared)
            roster, left_out = enrol(
                kept.people, engine._block, stage(progress, 0.3, 0.8), training.scratch
            )
            engine = replace(engine, roster=roster)
            own = OwnSamples.drawn(kept, left_out, params.seed)
            outcomes = map_slices(
                lambda part: engine._left_out(own[part]),
                len(own),
                roster.batch_size,
                stage(progress, 0.8, 1),
            )
        details |= {"patches": len(shared.alpha), "embedding_share": 0.0}
        outcome = LeftOut.joined(outcomes)
        tail = measured_tail(outcome.impostor, len(people)) or _usual_tail()
        return Fitted(engine, outcome, details, tail=tail)

    def score(self, probes: Sequence[Sample]) -> Scores:
        votes, match = np.empty((2, len(probes), len(self.roster)))
        gfc, weight = np.empty((2, len(probes), len(self.shared.alpha)))
        for part in slices(len(probes), self.roster.batch_size):
            read = self._read(probes[part])
            posteriors = patch_posteriors(read.squared, self.shared.delta_share)
            votes[part] = over_patches(posteriors, read.weights)
            match[part] = self._match(read, np.zeros(votes[part].shape, bool))
            gfc[part], weight[part] = read.gfc.T, read.weights.T
        boxes, nothing = self.shared.encoder.layout.boxes, np.zeros(len(probes))
        trust = PatchTrust(boxes, self.shared.alpha, gfc, weight, nothing, nothing + np.nan)
        return Scores(votes, match, trust)

    def edited(self, keep: np.ndarray, added: Sequence[Person]) -> Self:
        kept = kept_samples(added, self.shared.pixels, self.params.samples_kept)
        return replace(self, roster=self.roster.edited(keep, enrol(kept.people, self._block)[0]))

    def arrays(self) -> Arrays:
        return pack(self) | self.roster.arrays(BY_COORDINATE)

    @classmethod
    def restore(cls, arrays: Arrays, params: LreParams, vision: Vision | None) -> Self:
        return unpack(cls, arrays, params=params, roster=Roster.restore(arrays))

    @classmethod
    def from_format1(
        cls, arrays: Arrays, params: LreParams, input: InputKind, vision: Vision
    ) -> Converted:
        roster = format1.roster_of(arrays, "chance")
        return Converted(cls(params, roster, format1.shared_of(arrays)), _usual_tail())

    def _block(self, people: People) -> tuple[Block, np.ndarray]:
        points = points_of(people, self.shared.pixels, self.shared.encoder)
        bases, left_out = subspace_bases(points, self.params.ridge)
        return Block(bases, {"chance": chance_of(bases, self.shared.unrelated)}), left_out

    def _read(self, faces: Sequence[Sample]) -> Reading:
        shared = self.shared
        patches = shared.encoder.layout.cut(shared.pixels.of(faces))
        gfc, weights = self.weigh(shared.generic.residuals(patches)[0])
        weights = (weights / weights.sum(axis=0)).astype(np.float32)
        return Reading(self.roster.residuals(shared.encoder.represent(patches)), gfc, weights)

    def _match(self, read: Reading, absent: np.ndarray) -> np.ndarray:
        return self.rejection.match(read.squared, read.weights, self._chance, absent)

    @cached_property
    def _chance(self) -> np.ndarray:
        return chance_by_count(self.roster)

    def _left_out(self, own: OwnSamples) -> LeftOut:
        read, people = self._read(own.faces), np.arange(len(self.roster))
        absent = own.leave_out(read.squared, people)
        return own.outcome(self._match(read, absent), people)


def _usual_tail() -> ImpostorTail:
    """For a gallery too small to show its own. Fitted by `python -m benchmarks.calibrate lre`."""
    return read_fitted(ImpostorTail, "lre")


class BoostedLreEngine(LreEngine):
    @staticmethod
    def learner(params: Any) -> Learner:
        return Boosting(params.steps, params.epsilon)


class AdaptiveLreEngine(LreEngine):
    def weigh(self, generic_residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.params.gfc_scale == "printed":
            gfc = printed_gfc(generic_residuals, self.shared.printed_gfc_scale)
        else:
            gfc = mean_scaled_gfc(generic_residuals)
        return gfc, adaptive_weights(self.shared.alpha, gfc, self.params.fading)

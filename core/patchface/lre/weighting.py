"""Learns the patch weights from left-out margins (Sections 3.1 to 3.4)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from patchface.lre.boosting import boost
from patchface.lre.encoder import Encoder
from patchface.lre.enrolment import by_count
from patchface.lre.parallel import map_slices
from patchface.lre.params import BoostedLreParams, EngineParams
from patchface.lre.posterior import patch_posteriors
from patchface.lre.solvers import SOLVERS, log_loss
from patchface.lre.subspaces import residuals, subspace_bases
from patchface.models.engine import People, Progress

PATCHES_AT_ONCE = 2
TOO_FEW_PATCHES = 12
RUNNERS_UP = 32


@dataclass(frozen=True)
class Panel:
    """The people that the shared parts are learned from: the gallery, or a sample of it."""

    people: People
    features: np.ndarray  # (N, features), person by person

    @cached_property
    def labels(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.people)), [len(samples) for samples in self.people])

    @property
    def has_mate(self) -> np.ndarray:
        return np.bincount(self.labels)[self.labels] > 1

    def left_out_posteriors(self, encoder: Encoder, ridge: float) -> np.ndarray:
        """(T, N, K): Eq. 11 for every sample, against the gallery without it (Eq. 20)."""
        points, labels = np.ascontiguousarray(encoder.points(self.features)), self.labels
        squared = np.empty((len(points), len(labels), len(self.people)), np.float32)
        for group in by_count(self.people):
            rows = np.flatnonzero(np.isin(labels, group))
            samples = points[:, rows].reshape(len(points), len(group), -1, points.shape[2])
            bases, left_out = subspace_bases(samples, ridge)
            squared[:, :, group] = residuals(bases, points)
            squared[:, rows, labels[rows]] = left_out.reshape(len(points), -1)
        return patch_posteriors(squared)


def learn_weights(
    panel: Panel, encoder: Encoder, params: EngineParams, progress: Progress
) -> tuple[np.ndarray, dict[str, Any]]:
    """(T,) weights at the budget of least training error, and figures for the report."""
    count, rows = len(encoder.layout.boxes), np.flatnonzero(panel.has_mate)
    labels = panel.labels[rows]
    if len(panel.people) < 2 or not len(rows):
        return np.ones(count), {}  # Nothing can be left out, so no patch is known to be better.

    def posteriors(patches: np.ndarray | slice) -> np.ndarray:
        return panel.left_out_posteriors(encoder.select(patches), params.ridge)[:, rows]

    def right_person(part: slice) -> np.ndarray:
        return posteriors(part)[:, np.arange(len(rows)), labels]

    own = np.concatenate(map_slices(right_person, count, PATCHES_AT_ONCE, progress))
    margins = own.T.astype(np.float64) - 1 / len(panel.people)
    paths = _solve_each_budget(margins, params)

    # Eq. 22 needs every person's posterior, so only the patches in use are scored again.
    candidates = np.concatenate(paths)
    used = np.flatnonzero(candidates.any(axis=0))
    if not len(used):
        return np.ones(count), {}
    kept = np.concatenate(
        map_slices(lambda part: posteriors(used[part]), len(used), PATCHES_AT_ONCE)
    )

    def training_error(alpha: np.ndarray) -> float:
        votes = np.tensordot(alpha[used].astype(np.float32), kept, 1)
        return float(np.mean(votes.argmax(axis=1) != labels))

    errors = [training_error(path[-1]) for path in paths]
    tied = np.flatnonzero(np.equal(errors, min(errors)))
    best = tied[-1]
    details: dict[str, Any] = {
        "budget": sorted(params.budgets)[best],
        "training_error": errors[best],
        "log_loss": log_loss(margins, paths[best][-1]),
    }
    if isinstance(params, BoostedLreParams):
        details["boosting"] = [
            {"training_error": training_error(step), "log_loss": log_loss(margins, step)}
            for step in paths[best]
        ]
    # The training error cannot choose among tied budgets, and their mean rests on more patches.
    alpha = np.mean([paths[each][-1] / max(paths[each][-1].sum(), 1e-12) for each in tied], axis=0)
    if errors[best] == 0 and np.count_nonzero(alpha) < TOO_FEW_PATCHES:
        # On near-identical photos any one patch looks perfect, and Eq. 19 would stake all on it.
        runners_up = np.argsort(-margins.mean(axis=0), kind="stable")[:RUNNERS_UP]
        alpha = alpha + np.bincount(runners_up, minlength=count) * alpha.sum() / len(runners_up)
    return alpha if alpha.any() else np.ones(count), details


def _solve_each_budget(margins: np.ndarray, params: EngineParams) -> list[np.ndarray]:
    """For each budget, the (steps, T) weights on the way to its solution."""
    solve, budgets = SOLVERS[params.solver], sorted(params.budgets)
    if isinstance(params, BoostedLreParams):
        return [boost(margins, budget, solve, params.steps, params.epsilon) for budget in budgets]
    paths: list[np.ndarray] = []
    for budget in budgets:
        paths.append(solve(margins, budget, paths[-1][-1] if paths else None)[None])
    return paths

"""Learns the patch weights from left-out margins (Sections 3.1 to 3.4)."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from patchface.lre.boosting import Solver, boost
from patchface.lre.encoder import Encoder
from patchface.lre.panel import Panel
from patchface.lre.parallel import map_slices
from patchface.lre.params import PatchParams
from patchface.lre.solvers import SOLVERS, log_loss
from patchface.models.engine import Progress

PATCHES_AT_ONCE = 2
# Plain choices, for galleries on which Eq. 19 keeps almost no patch.
TOO_FEW_PATCHES = 12
RUNNERS_UP = 32


class Learner(Protocol):
    """A way to solve Eq. 19."""

    def paths(self, margins: np.ndarray, budgets: list[float], solve: Solver) -> list[np.ndarray]:
        """For each budget, the (steps, T) weights on the way to its solution."""

    def details(self, steps: list[dict[str, float]]) -> dict[str, Any]:
        """What the report says of the chosen path, given the figures of its steps."""


class Direct:
    """LRE-Learning: all patches at once."""

    def paths(self, margins: np.ndarray, budgets: list[float], solve: Solver) -> list[np.ndarray]:
        paths: list[np.ndarray] = []
        for budget in budgets:
            paths.append(solve(margins, budget, paths[-1][-1] if paths else None)[None])
        return paths

    def details(self, steps: list[dict[str, float]]) -> dict[str, Any]:
        return steps[-1]


@dataclass(frozen=True)
class Boosting:
    """LRE-Boosting: one patch a step."""

    steps: int
    epsilon: float

    def paths(self, margins: np.ndarray, budgets: list[float], solve: Solver) -> list[np.ndarray]:
        return [boost(margins, budget, solve, self.steps, self.epsilon) for budget in budgets]

    def details(self, steps: list[dict[str, float]]) -> dict[str, Any]:
        return {**steps[-1], "boosting": steps}


def learn_weights(
    panel: Panel, encoder: Encoder, params: PatchParams, learner: Learner, progress: Progress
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
    budgets = sorted(params.budgets)
    paths = learner.paths(margins, budgets, SOLVERS[params.solver])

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
    steps = [
        {"training_error": training_error(step), "log_loss": log_loss(margins, step)}
        for step in paths[best]
    ]
    details = {"budget": budgets[best]} | learner.details(steps)
    # The training error cannot choose among tied budgets, and their mean rests on more patches.
    alpha = np.mean([paths[each][-1] / max(paths[each][-1].sum(), 1e-12) for each in tied], axis=0)
    if errors[best] == 0 and np.count_nonzero(alpha) < TOO_FEW_PATCHES:
        # On near-identical photos any one patch looks perfect, and Eq. 19 would stake all on it.
        runners_up = np.argsort(-margins.mean(axis=0), kind="stable")[:RUNNERS_UP]
        alpha = alpha + np.bincount(runners_up, minlength=count) * alpha.sum() / len(runners_up)
    return alpha if alpha.any() else np.ones(count), details

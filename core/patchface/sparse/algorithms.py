"""Algorithms 1 and 2 of the MCT paper. Both start from the SRC code of each probe.

`features` (n, M) are the probes, and `copies` (n, C, M) the samples that start their sub-manifolds.
"""

from dataclasses import dataclass, replace

import numpy as np

from patchface.sparse.dictionary import Dictionary
from patchface.sparse.lasso import Codes, Lasso, Pull
from patchface.sparse.manifold import embed
from patchface.sparse.params import MctParams
from patchface.stored import stored


@dataclass(frozen=True)
class Bounds:
    """Plain choices, where the paper sets none."""

    # Past this the code is pinned to the manifold anyway, and float32 would lose the other terms.
    max_sigma: float = stored("max_sigma", 1000.0)
    least_weight: float = stored("least_weight", 1e-3)  # of a sub-manifold's farthest point


class SigmaSchedule:
    """Each probe's sigma grows by gamma unless a round cut its gap to eta times its best."""

    def __init__(self, probes: int, params: MctParams, max_sigma: float) -> None:
        self.params, self.max_sigma = params, max_sigma
        self.sigma = np.full((probes, 1), params.sigma, np.float32)
        self.best_gap = np.full((probes, 1), np.inf)

    def advance(self, difference: np.ndarray) -> np.ndarray:
        """Takes the round's (n, d) difference, and says which probes (n, 1) improved."""
        gap = np.vecdot(difference, difference)[:, None]
        improved = gap < self.params.eta * self.best_gap
        self.best_gap = np.where(improved, gap, self.best_gap)
        raised = np.minimum(self.params.gamma * self.sigma, self.max_sigma)
        self.sigma = np.where(improved, self.sigma, raised)
        return improved


def constrain_code(
    dictionary: Dictionary,
    features: np.ndarray,
    copies: np.ndarray,
    params: MctParams,
    bounds: Bounds,
) -> Codes:
    """Algorithm 2: pull the code towards the codes of the copies, and its own earlier values."""
    probes, size, length = copies.shape
    problem = dictionary.pose(features)
    codes = dictionary.solve(problem)
    copy_codes = dictionary.code(copies.reshape(-1, length), codes.repeated(size))
    manifolds = copy_codes.values.reshape(probes, size, -1)
    converged = codes.converged & copy_codes.converged.reshape(probes, size).all(axis=1)
    schedule = SigmaSchedule(probes, params, bounds.max_sigma)
    for _ in range(params.rounds):
        previous = codes.values
        pull = Pull(_embed(previous, manifolds, params, bounds), schedule.sigma)
        codes = dictionary.solve(replace(problem, pull=pull), codes)  # Eq. 12
        converged &= codes.converged
        schedule.advance(codes.values - previous)
        manifolds = np.concatenate([manifolds, previous[:, None]], axis=1)  # Z[0:t] of Eq. 8
    return replace(codes, converged=converged)


def constrain_data(
    dictionary: Dictionary,
    features: np.ndarray,
    copies: np.ndarray,
    params: MctParams,
    bounds: Bounds,
) -> Codes:
    """Algorithm 1: hold the reconstruction z D to its embedding among the copies, by ALM."""
    problem = dictionary.pose(features)
    codes = dictionary.solve(problem)
    converged = codes.converged.copy()
    rebuilt = codes.values @ dictionary.atoms
    multipliers = np.zeros_like(features)
    schedule = SigmaSchedule(len(features), params, bounds.max_sigma)
    for _ in range(params.rounds):
        sigma = schedule.sigma
        clone = _embed(rebuilt, copies, params, bounds)  # Eq. 3
        # Eq. 4's squared term joins the lasso's own, which leaves a lasso for a blended target.
        target = (features + sigma * clone + multipliers) / (1 + sigma)
        blended = Lasso(target @ dictionary.atoms.T, problem.penalty / (1 + sigma))
        codes = dictionary.solve(blended, codes)
        converged &= codes.converged
        rebuilt = codes.values @ dictionary.atoms
        improved = schedule.advance(rebuilt - clone)
        multipliers -= improved * sigma * (rebuilt - clone)
    return replace(codes, converged=converged)


def _embed(
    points: np.ndarray, manifolds: np.ndarray, params: MctParams, bounds: Bounds
) -> np.ndarray:
    geodesic = params.distance == "geodesic"
    return embed(
        points,
        manifolds,
        neighbours=params.neighbours,
        least_weight=bounds.least_weight,
        geodesic=geodesic,
    )

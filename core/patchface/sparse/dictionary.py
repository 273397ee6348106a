"""Codes probes over the gallery, and ranks people by their part of a code (LRE paper, Eq. 5-7)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from patchface.errors import LimitError
from patchface.holistic.engine import Arrays, Ranking
from patchface.holistic.gallery import Gallery
from patchface.sparse.admm import Admm, factorise
from patchface.sparse.lasso import Codes, Lasso
from patchface.sparse.params import CodingParams
from patchface.stored import stored

MAX_SAMPLES = 50_000
MAX_RANK = 6000
MAX_CVXPY_ATOMS = 2000


@dataclass(frozen=True)
class Coding:
    """Plain choices. All but the first set ADMM's pace, and so the iterate at which it stops."""

    least_spread: float = stored("least_spread", 0.01)
    rho_per_penalty: float = stored("rho_per_penalty", 20.0)
    # The step lengthens once the root of the number of atoms for each feature passes this.
    overcomplete: float = stored("overcomplete", 3.0)
    relaxation: float = stored("relaxation", 1.7)
    check_every: int = stored("check_every", 4)


def prepare_dictionary(atoms: np.ndarray, params: CodingParams, coding: Coding) -> Arrays:
    """From the gallery's unit rows (N, M). The robust form appends the identity as M more atoms."""
    _check_size(len(atoms) + params.robust * atoms.shape[1], atoms.shape[1], params)
    # Raw faces all point nearly the same way. The penalty is scaled to what differs among them.
    spread = max(1 - float(np.sum(atoms.mean(axis=0) ** 2)), coding.least_spread)
    penalty = params.sparsity * spread
    if params.robust:
        atoms = np.concatenate([atoms, np.eye(atoms.shape[1], dtype=np.float32)])
    # ADMM's step changes only its speed. Very overcomplete dictionaries do best with a larger one.
    stretch = max(1, (len(atoms) / atoms.shape[1]) ** 0.5 / coding.overcomplete)
    rho = coding.rho_per_penalty * penalty * stretch
    return {
        "atoms": atoms,
        "factor": factorise(atoms, rho),
        "penalty": np.array([penalty]),
        "rho": np.array([rho]),
    }


@dataclass(frozen=True)
class Dictionary:
    arrays: Arrays
    gallery: Gallery
    params: CodingParams
    coding: Coding

    @property
    def atoms(self) -> np.ndarray:
        return self.arrays["atoms"]

    def pose(self, features: np.ndarray) -> Lasso:
        """The penalty is a share of the largest correlation, so no probe gets an empty code."""
        correlations = features @ self.atoms.T
        largest = np.abs(correlations).max(axis=1, keepdims=True)
        return Lasso(correlations, self.arrays["penalty"].item() * largest)

    def solve(self, problem: Lasso, start: Codes | None = None) -> Codes:
        if self.params.solver == "cvxpy":
            from patchface.sparse.reference import solve_with_cvxpy

            return solve_with_cvxpy(self.atoms, problem)
        factor, rho = self.arrays["factor"], self.arrays["rho"].item()
        pace = self.coding.relaxation, self.coding.check_every
        admm = Admm(factor, rho, self.params.tolerance, self.params.max_iterations, *pace)
        return admm.solve(problem, start)

    def code(self, features: np.ndarray, start: Codes | None = None) -> Codes:
        return self.solve(self.pose(features), start)

    def rank(self, features: np.ndarray, codes: Codes) -> Ranking:
        """The share of each probe's energy that one person's coefficients alone explain."""
        owners = self.gallery.owners
        if self.params.robust:
            features = features - codes.values[:, len(owners) :]
        scores = np.zeros((len(features), len(self.gallery.counts)))
        for row, (target, code) in enumerate(zip(features, codes.values, strict=True)):
            used = np.flatnonzero(code[: len(owners)])
            people, slots = np.unique(owners[used], return_inverse=True)
            parts = csr_array((code[used], (slots, used)), (len(people), len(code))) @ self.atoms
            scores[row, people] = np.vecdot(2 * target - parts, parts)
        return Ranking(scores, codes.converged)


def _check_size(atoms: int, length: int, params: CodingParams) -> None:
    if min(atoms, length) > MAX_RANK:
        raise LimitError(
            "gallery_too_large",
            f"The dictionary has {atoms:,} atoms of {length:,} features, and one of the two must "
            f"be {MAX_RANK:,} or fewer. Set projection to pca, or use nn.",
        )
    if params.solver == "cvxpy" and atoms > MAX_CVXPY_ATOMS:
        raise LimitError(
            "gallery_too_large",
            f"The dictionary has {atoms:,} atoms, and cvxpy takes {MAX_CVXPY_ATOMS:,}. "
            "Set solver to admm.",
        )

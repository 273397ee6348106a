"""Batched ADMM for the problem in `lasso`, split as x = z between its squared and its l1 terms.

Every row shares the dictionary, so one factorisation serves all, and an iteration is one or two
matrix products over the batch.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from patchface.sparse.lasso import Codes, Lasso


def factorise(atoms: np.ndarray, rho: float) -> np.ndarray:
    """The smoother H = G (G + rho I)⁻¹ of the Gram matrix G = D Dᵀ, in the smaller dimension.

    That is H itself (N, N) for few atoms, and else F (M, N) with H = Fᵀ F.
    """
    few_atoms = len(atoms) <= atoms.shape[1]
    exact = atoms.astype(np.float64)
    gram = exact @ exact.T if few_atoms else exact.T @ exact
    identity = np.eye(len(gram))
    lower = cholesky(gram + rho * identity, lower=True)
    if few_atoms:
        inverse = solve_triangular(lower, identity, lower=True)
        return (identity - rho * inverse.T @ inverse).astype(np.float32)
    return solve_triangular(lower, exact.T, lower=True).astype(np.float32, order="C")


def soft_threshold(values: np.ndarray, threshold: np.ndarray) -> np.ndarray:
    return values - np.clip(values, -threshold, threshold)


def shrink_towards(
    values: np.ndarray, threshold: np.ndarray, anchor: np.ndarray, reach: np.ndarray
) -> np.ndarray:
    """The z that minimises ½ (z - value)² + threshold |z| + reach |z - anchor|."""
    lowest = soft_threshold(values - reach, threshold)
    return np.clip(anchor, lowest, soft_threshold(values + reach, threshold))


@dataclass(frozen=True)
class Admm:
    factor: np.ndarray
    rho: float
    tolerance: float
    max_iterations: int
    relaxation: float
    check_every: int

    def solve(self, problem: Lasso, start: Codes | None = None) -> Codes:
        """Each row stops by itself, so its result does not depend on the rest of the batch."""
        ridge_fit = (problem.correlations - self._smooth(problem.correlations)) / self.rho
        terms = [problem.penalty / self.rho]
        if problem.pull:
            terms += [problem.pull.anchor, terms[0] * problem.pull.sigma]
        proximal = shrink_towards if problem.pull else soft_threshold
        zeros = np.zeros_like(ridge_fit)
        z, dual = (start.values, start.dual) if start else (zeros, zeros)
        codes = Codes(np.empty_like(z), np.empty_like(z), np.zeros(len(z), bool))
        running = np.arange(len(z))

        for iteration in range(1, self.max_iterations + 1):
            x = z - dual
            x += ridge_fit - self._smooth(x)
            relaxed = z + self.relaxation * (x - z) + dual
            previous, z = z, proximal(relaxed, *terms)
            dual = relaxed - z
            if iteration % self.check_every:
                continue
            done = self._is_small(x - z, z) & self._is_small(z - previous, dual)
            if done.any():
                rows = running[done]
                codes.values[rows], codes.dual[rows] = z[done], dual[done]
                codes.converged[rows] = True
                running, ridge_fit, z, dual, *terms = (
                    part[~done] for part in (running, ridge_fit, z, dual, *terms)
                )
                if done.all():
                    break
        codes.values[running], codes.dual[running] = z, dual
        return codes

    def _smooth(self, rows: np.ndarray) -> np.ndarray:
        smoothed = rows @ self.factor.T
        return smoothed if smoothed.shape == rows.shape else smoothed @ self.factor

    def _is_small(self, residual: np.ndarray, scale: np.ndarray) -> np.ndarray:
        """The usual rule: the primal residual against the code, the dual one against the dual."""
        return np.vecdot(residual, residual) <= self.tolerance**2 * np.vecdot(scale, scale) + 1e-12

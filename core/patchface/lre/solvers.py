"""LRE-Learning (Eq. 19): minimise sum(exp(-margins @ alpha)), alpha >= 0, sum(alpha) <= budget.

The sum falls below 1e-17 on an easy gallery, so both solvers work on its logarithm.
`margins` is (N, T): each patch's left-out posterior for the right person, less 1 / K.
"""

import warnings

import numpy as np
import scipy  # Its submodules load on first use, so a service that only identifies never pays.

GAP_TOLERANCE = 1e-6
MAX_STEPS = 500
NEW_COLUMNS = 20
NEGLIGIBLE_SHARE = 1e-6


def log_loss(margins: np.ndarray, alpha: np.ndarray) -> float:
    return float(scipy.special.logsumexp(-margins @ alpha))


def edges(margins: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """Eq. 27 for every patch, under the sample weights u that alpha implies, summing to one."""
    return scipy.special.softmax(-margins @ alpha) @ margins


def solve_newton(margins: np.ndarray, budget: float, start: np.ndarray | None = None) -> np.ndarray:
    """Newton steps on the patches in use and the most promising others, until the gap closes."""
    # A column of zeros takes any budget that is better left unspent.
    margins = np.asfortranarray(np.column_stack([margins, np.zeros(len(margins))]))
    alpha = np.zeros(margins.shape[1])
    if start is None or not start.any():
        alpha[margins.mean(axis=0).argmax()] = budget
    else:
        alpha[:-1] = start * budget / start.sum()
    for _ in range(MAX_STEPS):
        edge = edges(margins, alpha)
        # The loss is convex, so it lies at most this far above its minimum.
        if budget * edge.max() - edge @ alpha < GAP_TOLERANCE:
            break
        working = np.union1d(np.flatnonzero(alpha), np.argsort(edge)[-NEW_COLUMNS:])
        alpha[working] = _newton_step(margins[:, working], alpha[working])
    else:
        warnings.warn(f"Eq. 19 has not converged in {MAX_STEPS} steps", stacklevel=2)
    return alpha[:-1]


def solve_cvxpy(margins: np.ndarray, budget: float, start: np.ndarray | None = None) -> np.ndarray:
    import cvxpy as cp

    alpha = cp.Variable(margins.shape[1], nonneg=True)
    problem = cp.Problem(cp.Minimize(cp.log_sum_exp(-margins @ alpha)), [cp.sum(alpha) <= budget])
    problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-9, tol_gap_rel=1e-9, tol_feas=1e-9)
    # An interior-point method never reaches zero exactly.
    weights = np.asarray(alpha.value)
    kept = np.where(weights > NEGLIGIBLE_SHARE * budget, weights, 0)
    return kept * weights.sum() / max(kept.sum(), 1e-12)


SOLVERS = {"newton": solve_newton, "cvxpy": solve_cvxpy}


def _newton_step(margins: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    weights = scipy.special.softmax(-margins @ alpha)
    edge = weights @ margins
    centred = (margins - edge) * np.sqrt(weights)[:, None]
    root = np.linalg.cholesky(centred.T @ centred + 1e-7 * np.eye(len(alpha)))
    target = root.T @ alpha + scipy.linalg.solve_triangular(root, edge - edge.max(), lower=True)
    direction = _nearest_on_simplex(root.T, target, alpha.sum()) - alpha
    loss, slope, length = log_loss(margins, alpha), edge @ direction, 1.0
    while log_loss(margins, alpha + length * direction) > loss - 1e-4 * length * slope + 1e-12:
        length /= 2
    return np.maximum(alpha + length * direction, 0)


def _nearest_on_simplex(matrix: np.ndarray, target: np.ndarray, total: float) -> np.ndarray:
    """The x >= 0 with sum `total` that minimises |matrix x - target|, by one NNLS."""
    corners = total * matrix - target[:, None]
    corners /= max(np.abs(corners).max(), 1e-12)
    shares, _ = scipy.optimize.nnls(
        np.vstack([corners, np.ones(len(target))]),
        np.append(np.zeros(len(target)), 1),
        maxiter=30 * len(target),
    )
    return total * shares / shares.sum()

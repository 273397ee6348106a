"""The problem in `lasso` on cvxpy: slow, and independent of the ADMM."""

import cvxpy as cp
import numpy as np

from patchface.sparse.lasso import Codes, Lasso


def solve_with_cvxpy(atoms: np.ndarray, problem: Lasso) -> Codes:
    """Compiles once for the batch, and solves row by row."""
    exact = atoms.astype(np.float64)
    code, away = cp.Variable(len(atoms)), cp.Variable(len(atoms))
    correlations, anchor = cp.Parameter(len(atoms)), cp.Parameter(len(atoms))
    penalty, pull = cp.Parameter(nonneg=True), cp.Parameter(nonneg=True)
    cost = cp.quad_form(code, cp.psd_wrap(exact @ exact.T)) / 2 - correlations @ code
    cost += penalty * cp.norm1(code)
    if problem.pull:
        program = cp.Problem(cp.Minimize(cost + pull * cp.norm1(away)), [away == code - anchor])
    else:
        program = cp.Problem(cp.Minimize(cost))

    values = np.zeros_like(problem.correlations)
    codes = Codes(values, np.zeros_like(values), np.zeros(len(values), bool))
    for row in range(len(values)):
        correlations.value, penalty.value = problem.correlations[row], problem.penalty[row, 0]
        if problem.pull:
            anchor.value = problem.pull.anchor[row]
            pull.value = problem.penalty[row, 0] * problem.pull.sigma[row, 0]
        program.solve(solver=cp.CLARABEL)
        codes.converged[row] = program.status == cp.OPTIMAL
        if code.value is not None:
            values[row] = code.value
    return codes

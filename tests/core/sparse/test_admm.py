from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest

from patchface.sparse.admm import Admm, factorise, shrink_towards
from patchface.sparse.lasso import Lasso, Pull
from patchface.sparse.reference import solve_with_cvxpy
from tests.support.vectors import unit


def posed(atoms=30, length=12, pulled=False, probes=3):
    rng = np.random.default_rng(atoms)
    dictionary, targets = (unit(rng.normal(size=(n, length))) for n in (atoms, probes))
    anchor = rng.normal(0, 0.2, (probes, atoms)) * (rng.random((probes, atoms)) < 0.3)
    sigma = np.geomspace(0.25, 4, probes, dtype=np.float32)[:, None]
    penalty = np.linspace(0.02, 0.08, probes, dtype=np.float32)[:, None]
    pull = Pull(np.float32(anchor), sigma) if pulled else None
    return dictionary, targets, Lasso(targets @ dictionary.T, penalty, pull)


def admm(dictionary, tolerance=1e-5, max_iterations=5000):
    return Admm(factorise(dictionary, 0.5), 0.5, tolerance, max_iterations, 1.7, 4)


@pytest.mark.parametrize("pulled", [False, True])
@pytest.mark.parametrize("shape", [(30, 12), (12, 30), (12, 12), (1, 5)])
def test_both_solvers_find_the_minimum_of_the_problem_as_written(shape, pulled):
    dictionary, targets, problem = posed(*shape, pulled)
    fast, reference = admm(dictionary).solve(problem), solve_with_cvxpy(dictionary, problem)
    assert fast.converged.all()
    assert reference.converged.all()
    for row, target in enumerate(targets):
        z = cp.Variable(len(dictionary))
        l1 = cp.norm1(z)
        if pulled:
            l1 += problem.pull.sigma[row, 0] * cp.norm1(z - problem.pull.anchor[row])
        cost = cp.sum_squares(target - z @ dictionary) / 2 + problem.penalty[row, 0] * l1
        cp.Problem(cp.Minimize(cost)).solve(cp.CLARABEL)
        np.testing.assert_allclose(fast.values[row], z.value, atol=1e-3)
        np.testing.assert_allclose(reference.values[row], z.value, atol=1e-3)


def test_the_proximal_step_of_two_l1_terms_matches_a_search():
    value, anchor, threshold, reach = np.random.default_rng(0).uniform(-1, 1, (4, 300, 1))
    threshold, reach = np.abs(threshold), np.abs(reach)
    z = np.linspace(-1, 1, 2001)
    cost = (z - value) ** 2 / 2 + threshold * np.abs(z) + reach * np.abs(z - anchor)
    found = shrink_towards(value, threshold, anchor, reach)[:, 0]
    np.testing.assert_allclose(found, z[cost.argmin(axis=1)], atol=1e-3)


def test_a_sparse_signal_is_recovered():
    dictionary, _, _ = posed(atoms=120, length=50)
    code = np.zeros((1, 120), np.float32)
    code[0, [3, 40, 77]] = 1, -0.5, 0.7
    problem = Lasso(code @ dictionary @ dictionary.T, np.float32([[0.005]]))
    np.testing.assert_allclose(admm(dictionary).solve(problem).values, code, atol=0.02)


def test_running_out_of_iterations_is_reported_and_a_warm_start_needs_few():
    dictionary, _, problem = posed()
    hurried = admm(dictionary, 1e-3, max_iterations=4)
    assert not hurried.solve(problem).converged.any()
    assert hurried.solve(problem, admm(dictionary).solve(problem)).converged.all()


def test_a_row_stops_where_it_would_alone():
    dictionary, _, problem = posed(probes=8)
    solver = admm(dictionary, tolerance=0.05)
    together = solver.solve(problem).values
    for row in range(8):
        alone = replace(
            problem, correlations=problem.correlations[[row]], penalty=problem.penalty[[row]]
        )
        np.testing.assert_allclose(solver.solve(alone).values[0], together[row], atol=1e-4)


@pytest.mark.parametrize(("shape", "stored"), [((200, 10), (10, 200)), ((10, 200), (10, 10))])
def test_the_factorisation_works_in_the_smaller_dimension(shape, stored):
    assert factorise(posed(*shape)[0], 0.5).shape == stored

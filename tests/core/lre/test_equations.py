import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchface.ensemble.gradients import Gradients
from patchface.lre.boosting import boost
from patchface.lre.patches import random_layout, unit
from patchface.lre.posterior import adaptive_weights, mean_scaled_gfc, patch_posteriors, printed_gfc
from patchface.lre.solvers import log_loss, solve_cvxpy, solve_newton
from patchface.lre.subspaces import most_varied, residuals, subspace_bases


def ridge_value(samples, probe, ridge):
    stacked = np.vstack([samples.T, np.sqrt(ridge) * np.eye(len(samples))])
    target = np.append(probe, np.zeros(len(samples)))
    coefficients = np.linalg.lstsq(stacked, target)[0]
    return np.sum((stacked @ coefficients - target) ** 2)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 14), st.sampled_from([1e-4, 0.03, 1.0]), st.integers(0, 99))
def test_closed_forms_equal_refitting(count, ridge, seed):
    rng = np.random.default_rng(seed)
    samples = unit(rng.normal(1, 1, (2, 3, count, 10)))
    samples[0, 0, -1] = samples[0, 0, 0]
    probes = unit(rng.normal(1, 1, (2, 4, 10)))
    bases, left_out = subspace_bases(samples, ridge)
    found = residuals(bases, probes.astype(np.float32))
    for patch, person in np.ndindex(2, 3):
        own = samples[patch, person]
        brute = [ridge_value(np.delete(own, i, 0), own[i], ridge) for i in range(count)]
        assert left_out[patch, person] == pytest.approx(brute, abs=2e-6)
        brute = [ridge_value(own, probe, ridge) for probe in probes[patch]]
        assert found[patch, :, person] == pytest.approx(brute, abs=2e-6)


def margins_of(seed, skill):
    """Posteriors of the right person among ten, from patches of uneven worth."""
    rng = np.random.default_rng(seed)
    worth = skill + rng.normal(size=60) + rng.normal(size=(120, 1))
    return 1 / (1 + np.exp(-3 * (worth + rng.normal(size=(120, 60))))) - 0.1


@pytest.mark.parametrize("skill", [-12, -2, 0, 3])
@pytest.mark.parametrize("budget", [0.02, 10, 100])
def test_newton_reaches_the_optimum_of_cvxpy(skill, budget):
    margins = margins_of(0, skill)
    fast, reference = solve_newton(margins, budget), solve_cvxpy(margins, budget)
    assert fast.min() >= 0 and fast.sum() <= budget * (1 + 1e-9)
    assert log_loss(margins, fast) == pytest.approx(log_loss(margins, reference), abs=1e-4)


def test_newton_copes_with_identical_patches():
    margins = margins_of(1, 0)
    doubled = np.hstack([margins, margins])
    assert log_loss(doubled, solve_newton(doubled, 30)) == pytest.approx(
        log_loss(margins, solve_newton(margins, 30)), abs=1e-5
    )


def test_boosting_descends_to_the_same_optimum_one_patch_a_step():
    margins = margins_of(2, 0)
    path = boost(margins, 40, solve_newton, steps=100, epsilon=1e-7)
    losses = [log_loss(margins, alpha) for alpha in path]
    assert np.all(np.diff(losses) < 1e-9)
    assert np.all((path > 0).sum(axis=1) <= np.arange(1, len(path) + 1))
    assert losses[-1] == pytest.approx(log_loss(margins, solve_cvxpy(margins, 40)), abs=1e-4)


def test_posteriors_follow_equation_11():
    squared = np.array([0.10, 0.11, 0.13])
    likelihood = np.exp(-squared / 0.01)
    assert patch_posteriors(squared) == pytest.approx(likelihood / likelihood.sum())


def test_the_printed_scale_leaves_one_patch_nearly_all_the_confidence():
    generic = np.array([[0.001], [0.002], [0.004]])
    gentle, printed = mean_scaled_gfc(generic)[:, 0], printed_gfc(generic)[:, 0]
    assert gentle == pytest.approx(np.exp(-generic[:, 0] / generic.mean()))
    assert printed[0] / printed.sum() > 0.99


def test_equation_36_flattens_the_learned_weights_and_heeds_the_gfc():
    alpha, gfc = np.array([1, 32.0]), np.array([[1, 0.5], [1, 0.1]])
    assert adaptive_weights(alpha, gfc, 0.2) == pytest.approx(np.array([[1, 0.5], [2, 0.2]]))


def test_random_patches_have_the_papers_shapes_and_cut_their_own_boxes():
    layout = random_layout((168, 192), 200, (225,), np.random.default_rng(0))
    face = np.random.default_rng(1).random((192, 168), np.float32)
    patches = layout.cut(np.append(face, 0)[None])
    boxes = (layout.boxes * (168, 192, 168, 192)).round().astype(int)
    assert set(boxes[:, 2]) == {5, 9, 15, 25, 45}
    for (x, y, width, height), patch in zip(boxes, patches[:, 0], strict=True):
        pixels = face[y : y + height, x : x + width].ravel()
        assert patch == pytest.approx(pixels / np.linalg.norm(pixels), abs=1e-6)


@pytest.mark.parametrize("size", [(96, 96), (82, 113), (34, 68), (181, 91)])
def test_each_scale_of_the_ensemble_covers_the_whole_face(size):
    layout = Gradients(size).layout()
    points = np.random.default_rng(0).random((500, 1, 2))
    inside = (points >= layout.boxes[:, :2]) & (points <= layout.boxes[:, :2] + layout.boxes[:, 2:])
    for scale in range(3):
        assert inside.all(axis=2)[:, layout.scale == scale].any(axis=1).all()


def test_varied_samples_take_one_of_each_look_and_no_blank():
    looks = np.vstack([np.repeat(np.eye(3), [5, 2, 1], axis=0), np.zeros(3)])
    assert looks[most_varied(looks, 3)].tolist() == np.eye(3).tolist()

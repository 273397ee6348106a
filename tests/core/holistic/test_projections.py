import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power, subspace_angles

from patchface.holistic import projections
from patchface.holistic.projections import fit_projection
from tests.support.vectors import unit


def sample(count, length):
    rows = unit(np.random.default_rng(0).normal(size=(count, length)) + 0.5)
    return rows, np.full(count // 4, 4)


@pytest.mark.parametrize("shape", [(12, 30), (40, 9)])
def test_pca_keeps_the_leading_singular_vectors(shape):
    rows, counts = sample(*shape)
    axes = fit_projection("pca", rows, counts, 5, seed=0).axes
    cosines = np.vecdot(axes, np.linalg.svd(rows)[2][:5])
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-4)


def test_pca_on_a_large_gallery_finds_its_subspace_from_a_sample(monkeypatch):
    monkeypatch.setattr(projections, "MOST_AXES", 10)
    basis = np.random.default_rng(1).normal(size=(3, 30))
    rows = unit(sample(40, 3)[0] @ basis)
    axes = fit_projection("pca", rows, np.array([40]), 3, seed=0).axes
    assert subspace_angles(axes.T, basis.T).max() < 1e-3


@pytest.mark.parametrize("shape", [(12, 30), (40, 9)])
def test_whitening_is_the_inverse_root_of_the_ridged_scatter(shape):
    rows, counts = sample(*shape)
    people = rows.reshape(len(counts), 4, -1)
    deviations = (people - people.mean(axis=1, keepdims=True)).reshape(shape)
    scatter = deviations.T @ deviations
    ridge = 0.2 * np.trace(scatter) / min(shape)
    scatter += len(rows) * np.outer(rows.mean(axis=0), rows.mean(axis=0))
    whitener = fractional_matrix_power(np.eye(shape[1]) + scatter / ridge, -0.5).real
    probes = unit(np.random.default_rng(1).normal(size=(5, shape[1])))
    found = fit_projection("whitened", rows, counts, 0, seed=0).apply(probes)
    np.testing.assert_allclose(found, unit(probes @ whitener), atol=1e-3)


def test_lda_prefers_what_parts_people_to_what_varies_most():
    rng = np.random.default_rng(0)
    rows = rng.normal(0, [1, 0.02, 0.02], (200, 3))
    rows[:, 1] += np.repeat([0.3, -0.3], 100)
    favourites = [
        np.abs(fit_projection(kind, unit(rows), np.array([100, 100]), 1, seed=0).axes[0]).argmax()
        for kind in ("pca", "lda")
    ]
    assert favourites == [0, 1]


def test_a_random_projection_follows_its_seed_and_keeps_cosines():
    rows, counts = sample(8, 50)
    first, again, other = (
        fit_projection("random", rows, counts, 1000, seed).apply(rows) for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    np.testing.assert_allclose(first @ first.T, rows @ rows.T, atol=0.1)

import numpy as np
import pytest

from patchface.holistic.gallery import Gallery
from patchface.sparse.algorithms import Bounds, SigmaSchedule, constrain_code, constrain_data
from patchface.sparse.dictionary import Coding, Dictionary, prepare_dictionary
from patchface.sparse.params import MctParams
from tests.support.vectors import generated_vectors, stacked, unit

ATOMS = unit(np.array(stacked(generated_vectors(classes=3, each=4))[0]))
GALLERY = Gallery(ATOMS, np.array([4, 4, 4]))


def dictionary_for(params):
    return Dictionary(prepare_dictionary(ATOMS, params, Coding()), GALLERY, params, Coding())


def test_sigma_grows_only_for_probes_whose_gap_did_not_shrink_enough():
    schedule = SigmaSchedule(2, MctParams(), max_sigma=1000)
    for gaps, sigmas in [([8, 8], [0.25, 0.25]), ([3, 5], [0.25, 0.5]), ([2, 3], [0.5, 0.5])]:
        schedule.advance(np.sqrt(gaps)[:, None])
        assert schedule.sigma[:, 0].tolist() == sigmas


@pytest.mark.parametrize("algorithm", [constrain_code, constrain_data])
@pytest.mark.parametrize(("sigma", "winner"), [(1e-4, 0), (100, 2)])
def test_sigma_decides_between_the_probe_and_its_sub_manifold(algorithm, sigma, winner):
    params = MctParams(sigma=sigma, rounds=3, sparsity=0.1)
    probe, copies = unit(ATOMS[:1] + 0.3 * ATOMS[8:9]), ATOMS[None, 8:]
    codes = algorithm(dictionary_for(params), probe, copies, params, Bounds())
    assert GALLERY.sum_by_person(np.abs(codes.values)).argmax() == winner


def test_the_multipliers_close_the_gap_to_the_manifold():
    probe, target = ATOMS[:1], unit(ATOMS[:1] + ATOMS[8:9])
    params = MctParams(sigma=1, gamma=1.001, eta=0.99, rounds=12)
    codes = constrain_data(dictionary_for(params), probe, target[None], params, Bounds())
    # A penalty of one alone would stop halfway.
    assert np.linalg.norm(codes.values @ ATOMS - target) < 0.02 * np.linalg.norm(probe - target)


def test_a_score_is_one_less_the_squared_residual_of_that_persons_coefficients():
    dictionary = dictionary_for(MctParams())
    probes = unit(np.random.default_rng(0).normal(size=(4, 40)))
    codes = dictionary.code(probes)
    parts = [(codes.values * (GALLERY.owners == person)) @ ATOMS for person in range(3)]
    expected = 1 - np.sum((probes - parts) ** 2, axis=2).T
    np.testing.assert_allclose(dictionary.rank(probes, codes).scores, expected, atol=1e-5)

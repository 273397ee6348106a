"""Floors on the real sets, for one seed. Each leaves room for a few probes to fall otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.papers import paper_params
from patchface.models.training import train


@pytest.fixture(scope="module")
def patches_alone(shared_data):
    return Evaluator(shared_data)


@pytest.fixture(scope="module")
def with_weights(shared_data, weights):
    return Evaluator(shared_data, weights=weights)


def measure(evaluator, protocol, method="ensemble", params=None):
    """{probe set: {figure: percent}}"""
    sets = evaluator.evaluate(protocol, method, params, seeds=1).sets
    return {name: {key: f.mean for key, f in own.full.items()} for name, own in sets.items()}


def blocks(*sets):
    return replace(PROTOCOLS["yaleb-blocks"].only(list(sets)), max_probes=400)


def test_adaptive_lre_holds_under_bad_light_and_noise_blocks(patches_alone):
    found = measure(patches_alone, blocks("clean", "60"), "adaptive-lre")
    assert found["clean"]["rank1"] >= 99
    assert found["60"]["rank1"] >= 98.5


def test_adaptive_lre_reaches_the_paper_on_lfw_a(patches_alone):
    settings = paper_params("lfwa-5", "adaptive-lre")
    assert measure(patches_alone, "lfwa-5", "adaptive-lre", settings)["all"]["rank1"] >= 59.7


def test_patches_alone_hold_under_the_largest_blocks(patches_alone):
    found = measure(patches_alone, blocks("clean", "120"))
    assert found["clean"]["rank1"] >= 99.5
    assert found["120"]["rank1"] >= 97


def test_patches_alone_see_through_disguises_and_point_at_them(patches_alone):
    found = measure(patches_alone, "ar-disguise")
    assert found["expressions"]["rank1"] >= 98
    assert found["sunglasses"]["rank1"] >= 99
    assert found["scarves"]["rank1"] >= 98.5
    assert found["sunglasses"]["gfc_on_disguise"] >= 90
    assert found["scarves"]["gfc_on_disguise"] >= 90


def test_one_person_enrolled_in_sunglasses_draws_few_strangers_in_them(patches_alone):
    """About 5% on average, and most of that in the first gallery. Without the rim's rule, half."""
    people = list(patches_alone.load(PROTOCOLS["ar-13"])[0].people.values())

    def shots(person, *numbers):
        return [people[person][number - 1].values() for number in numbers]

    orders = [np.r_[11, 0:11, 12:33], *(np.random.default_rng(n).permutation(33) for n in range(5))]
    named = []
    for wearer, *others in orders:
        gallery = {str(person): shots(person, 1, 5, 6, 7, 14) for person in others[:11]}
        model = train(gallery | {"wearer": shots(wearer, 8, 9, 10)})
        strangers = [face for person in others[11:] for face in shots(person, 21, 22)]
        named += [answer.subject is not None for answer in model.identify(strangers)]
    assert np.mean(named) <= 0.1


def test_patches_alone_name_most_of_a_small_gallery(patches_alone):
    assert measure(patches_alone, "orl-open")["all"]["fnir"] <= 20


def test_mct_reaches_the_paper_across_ar_s_two_visits(patches_alone):
    assert measure(patches_alone, "ar-visits", "mct")["all"]["rank1"] >= 97


def test_disguised_people_are_told_from_disguised_strangers(with_weights):
    assert measure(with_weights, "ar-open")["all"]["named_at_1pct_fpir"] >= 98


def test_people_in_photos_are_named_and_strangers_are_not(with_weights):
    photos = replace(PROTOCOLS["lfw-covered"].only(["clean", "eyes"]), people=50, max_probes=200)
    found = measure(with_weights, photos)
    assert found["clean"]["rank1"] >= 99
    assert found["clean"]["fnir"] <= 3
    assert found["eyes"]["rank1"] >= 92
    assert max(figures["fpir"] for figures in found.values()) <= 3

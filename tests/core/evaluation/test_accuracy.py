"""Floors on the real sets, for one seed. Each leaves room for a few probes to fall otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.papers import paper_params
from patchface.models.training import train
from tests.support.embeddings import sface_variant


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


@pytest.mark.parametrize("evaluator", ["patches_alone", "with_weights"])
def test_one_person_enrolled_in_sunglasses_does_not_draw_strangers_in_them(request, evaluator):
    evaluator = request.getfixturevalue(evaluator)
    people = list(evaluator.load(PROTOCOLS["ar-13"])[0].people.values())

    def shots(items, *numbers):
        return [items[number - 1].values() for number in numbers]

    gallery = {str(k): shots(items, 1, 5, 6, 7, 14) for k, items in enumerate(people[:11])}
    model = train(gallery | {"wearer": shots(people[11], 8, 9, 10)}, vision=evaluator.vision)
    answers = model.identify([face for items in people[12:60] for face in shots(items, 21, 22)])
    assert sum(answer.subject is not None for answer in answers) <= 3
    assert model.identify(shots(people[11], 21))[0].subject == "wearer"


@pytest.mark.parametrize("state", ["blur-6", "sunglasses", "scarves", "webcam"])
def test_a_photo_in_an_unusual_state_does_not_draw_strangers_in_it(with_weights, state):
    found = measure(with_weights, replace(PROTOCOLS[f"lookalike-{state}"], max_probes=100))["all"]
    assert found["fpir"] <= 2
    assert found["named"] >= 85 or "blur" in state


def test_profiles_and_real_masks_are_named(with_weights):
    profiles = replace(PROTOCOLS["cfp-1"].only(["profile"]), people=60, max_probes=200)
    for protocol, least in ((profiles, 65), (PROTOCOLS["mfr2"], 85)):
        (found,) = measure(with_weights, protocol).values()
        assert found["named"] >= least
        assert found["fpir"] <= 2


def test_a_household_is_named_at_night(with_weights):
    night = replace(PROTOCOLS["lfw-camera-5"].only(["night"]), max_probes=100)
    found = measure(with_weights, night)["night"]
    assert found["named"] >= 65
    assert found["fpir"] <= 2


def test_adaptive_lre_names_most_disguised_faces(patches_alone):
    found = measure(patches_alone, "ar-disguise", "adaptive-lre")
    assert np.mean([figures["named"] for figures in found.values()]) >= 75


def test_a_users_own_embedding_names_thirty_people_and_few_strangers(
    shared_data, weights, tmp_path
):
    network = sface_variant(weights, tmp_path / "own.onnx", length=200, offset=3)
    evaluator = Evaluator(shared_data, weights=weights, embedding=network)
    for people, draws in ((30, 1), (1, 5)):
        photos = replace(PROTOCOLS["lfw-5"], people=people, draws=draws, max_probes=150)
        found = measure(evaluator, photos)["all"]
        assert found["named"] >= 95
        assert found["fpir"] <= 2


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

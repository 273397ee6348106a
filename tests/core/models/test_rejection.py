import numpy as np
import pytest

from patchface.errors import InputError
from patchface.models.calibration import measured_tail, threshold_for
from patchface.models.methods import METHODS
from patchface.models.training import train
from tests.support.faces import generated_face, generated_gallery, orl_face


def faces(orl, people, shots):
    return {f"s{k}": [orl_face(orl, k, shot) for shot in shots] for k in people}


def named(model, gallery):
    probes = [face for own in gallery.values() for face in own]
    return [answer.subject for answer in model.identify(probes)]


@pytest.mark.parametrize("fpir", [0.05, 0.01, 0.001])
@pytest.mark.parametrize("live_people", [50, 500])
def test_the_threshold_holds_its_rate_as_the_gallery_grows(fpir, live_people):
    rng = np.random.default_rng(0)
    impostors = rng.exponential(size=(4000, 49)).max(axis=1)
    tail = measured_tail(impostors, 50)
    level = np.linspace(0, 30, 30_000)
    lowest = level[tail.confidence(level, live_people) >= threshold_for(fpir)][0]
    true_rate = 1 - (1 - np.exp(-lowest)) ** live_people
    assert 0.4 * fpir < true_rate <= fpir


@pytest.mark.parametrize(("people", "photos"), [(1, 1), (1, 5), (3, 1), (3, 5), (12, 5)])
@pytest.mark.parametrize("method", ["ensemble", "adaptive-lre", "nn"])
def test_real_strangers_are_rarely_named(orl, method, people, photos):
    """Over several galleries, since one look-alike is all that decides a single one."""
    subjects = []
    for seed in range(4):
        order = 1 + np.random.default_rng(seed).permutation(40)
        gallery = faces(orl, order[:people], range(1, photos + 1))
        model = train(gallery, method, {"patches": 60} if "lre" in method else {})
        subjects += named(model, faces(orl, order[12:], (1, 6)))
    assert np.mean([subject is not None for subject in subjects]) <= 0.025


@pytest.mark.parametrize(("people", "photos"), [(1, 1), (1, 5), (3, 1), (3, 5), (12, 5)])
@pytest.mark.parametrize("method", ["ensemble", "adaptive-lre", "nn"])
def test_no_single_gallery_names_many_strangers(orl, method, people, photos):
    gallery = faces(orl, range(1, people + 1), range(1, photos + 1))
    model = train(gallery, method, {"patches": 60} if "lre" in method else {})
    subjects = named(model, faces(orl, range(16, 41), (1, 4, 7, 10)))
    assert sum(subject is not None for subject in subjects) <= 3


def test_a_model_of_three_stays_safe_with_thirty(orl):
    model = train(faces(orl, range(1, 4), range(1, 6)))
    model = model.updated(faces(orl, range(4, 31), range(1, 6)))
    assert sum(map(bool, named(model, faces(orl, range(31, 41), range(1, 11))))) <= 2
    assert sum(map(bool, named(model, faces(orl, range(1, 31), (8,))))) >= 15


@pytest.mark.parametrize("method", METHODS)
def test_noise_and_blanks_are_never_named_even_when_enrolled(method):
    rng = np.random.default_rng(0)
    noise = rng.integers(256, size=(30, 64, 56), dtype=np.uint8)
    blanks = [np.full((64, 56), grey, np.uint8) for grey in (0, 1, 128, 255)]
    gallery = generated_gallery(9, 3) | {"blank": blanks, "noise": list(noise[:3])}
    model = train(gallery, method, {"patches": 40} if "lre" in method else {})
    assert not any(answer.subject for answer in model.identify([*noise[3:], *blanks]))


def test_a_request_may_set_its_own_threshold():
    model = train(generated_gallery(9))
    assert model.identify([generated_face(50)])[0].subject is None
    assert model.identify([generated_face(50)], threshold=0)[0].subject in model.subjects


def test_verify_accepts_only_the_claimed_person():
    model = train(generated_gallery(9))
    assert model.verify(generated_face(2, 9), "person-2").verified
    assert not model.verify(generated_face(2, 9), "person-3").verified
    assert not model.verify(generated_face(50), "person-3").verified
    with pytest.raises(InputError, match="nobody"):
        model.verify(generated_face(2, 9), "nobody")


def test_the_report_finds_a_mislabelled_photo_and_a_person_under_two_names():
    gallery = generated_gallery(30)
    gallery["person-3"][2] = generated_face(7, 20)
    gallery["alias"] = [generated_face(5, shot) for shot in range(10, 15)]
    model = train(gallery)
    worst = model.report.suspects[0]
    assert (worst.subject, worst.sample, worst.looks_like) == ("person-3", 2, "person-7")
    confused = [pair.subjects for pair in model.report.confused]
    assert confused[0] == ("person-5", "alias")
    assert set(confused[1:]) <= {("person-3", "person-7")}
    assert model.identify([generated_face(9, 30)])[0].subject == "person-9"


@pytest.mark.parametrize("people", [1, 2, 3, 12])
def test_small_vector_galleries_name_their_own_and_no_others(people):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(people + 500, 1, 64))
    vectors = centres + 0.2 * rng.normal(size=(people + 500, 6, 64))
    model = train({str(k): vectors[k, :5] for k in range(people)}, input="vector")
    subjects = [answer.subject for answer in model.identify(vectors[:, 5])]
    assert subjects[:people] == list(model.subjects)
    assert sum(map(bool, subjects[people:])) <= 10
    assert sum(map(bool, subjects[people : people + 50])) <= 1


def test_the_report_gives_no_figure_from_a_handful():
    few, enough = (train(generated_gallery(people, 4)).report for people in (3, 5))
    assert (few.left_out_samples, few.expected_fnir, few.left_out_accuracy) == (12, None, None)
    assert (enough.left_out_samples, enough.left_out_accuracy, enough.warnings) == (20, 1, [])


def test_a_weak_model_warns_and_does_not_blame_the_samples():
    rng = np.random.default_rng(0)
    vectors = 0.4 * rng.normal(size=(12, 1, 32)) + rng.normal(size=(12, 6, 32))
    report = train({str(k): own for k, own in enumerate(vectors)}, "nn", input="vector").report
    assert report.left_out_accuracy < 0.7
    assert "most people unnamed" in report.warnings[0]
    assert report.suspects == []

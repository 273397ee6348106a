import numpy as np
import pytest

from patchface.evaluation.metrics import Answer, cmc, figures, named_at
from patchface.evaluation.reader import central_box
from patchface.evaluation.results import Figure
from patchface.models.results import Patches

TOP, BOTTOM = (0, 0, 1, 0.5), (0, 0.5, 1, 0.5)


def strangers_at(confidences):
    return [Answer("stranger", ["ann"], confidence) for confidence in confidences]


def test_a_wrong_name_a_refusal_and_no_face_are_all_misses():
    known = [
        Answer("ann", ["ann", "bo"], 0.9, accepted=True),
        Answer("ann", ["ann", "bo"], 0.1),
        Answer("ann", ["bo", "ann"], 0.9, accepted=True),
        Answer("ann"),
    ]
    strangers = [Answer("cy", ["bo"], 0.6, accepted=True), Answer("di")]
    found = figures(known, strangers)
    assert (found["rank1"], found["fnir"], found["no_face"], found["fpir"]) == (50, 75, 25, 50)
    assert found["named_at_1pct_fpir"] == 25
    assert cmc(known)[:3] == [50, 75, 75]


def test_one_percent_fpir_lets_exactly_two_of_two_hundred_strangers_pass():
    strangers = strangers_at(range(1, 201))
    known = [Answer("ann", ["ann"], confidence) for confidence in (197.5, 198.5)]
    assert named_at(known, strangers, 1) == 50


def test_a_tie_with_too_many_strangers_is_not_named():
    assert named_at([Answer("ann", ["ann"], 1.0)], strangers_at([1.0] * 100), 1) == 0


@pytest.mark.parametrize(("disguise", "share"), [((TOP, BOTTOM), 100), ((BOTTOM, TOP), 0)])
def test_gfc_points_at_the_region_whose_patches_it_trusts_less(disguise, share):
    boxes = np.array([[0.1, 0.1, 0.2, 0.2], [0.1, 0.7, 0.2, 0.2], [0.4, 0.4, 0.2, 0.2]])
    patches = Patches(boxes, np.ones(3), np.array([0.1, 0.9, 0.5]), np.ones(3))
    answer = Answer("ann", ["ann"], patches=patches)
    assert figures([answer], [], disguise)["gfc_on_disguise"] == share


def test_the_spread_is_the_sample_deviation_and_absent_for_one_run():
    assert str(Figure.of([1, 2, 3])) == "2.00 ± 1.00"
    assert str(Figure.of([1])) == "1.00"


def test_a_bystander_is_never_the_central_face():
    bystander, central = (0, 0, 120, 120), (100, 100, 50, 50)
    assert central_box([bystander, central], (125, 125)) == 1
    assert central_box([bystander], (125, 125)) is None
    assert central_box([], (125, 125)) is None

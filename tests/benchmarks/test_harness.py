import pytest

from benchmarks.harness import TURN, Measure, Row, turn_about
from benchmarks.peers.classical import fisherfaces, lbph
from benchmarks.peers.transcription import Transcription
from tests.support.faces import generated_gallery


@pytest.mark.parametrize(
    ("ours", "target", "ratio", "met"),
    [
        (1, {"at_least": 10}, 10, True),
        (2, {"at_least": 10}, 5, False),
        (20, {"at_most": 2}, 2, True),
        (30, {"at_most": 2}, 3, False),
        (5, {}, 2, None),
    ],
)
def test_a_row_judges_its_ratio_in_the_target_s_direction(ours, target, ratio, met):
    row = Row("work", Measure("ours", ours), Measure("theirs", 10), **target)
    assert (row.ratio, row.met) == (ratio, met)


def test_contenders_take_turns_on_the_same_inputs_and_are_marked():
    calls = []

    def right(name):
        calls.append("right")
        return lambda: name

    def stubborn(name):
        calls.append("stubborn")
        return "ann"

    names = ["ann", "bo"] * TURN
    measures = turn_about({"right": right, "stubborn": stubborn}, names, names)
    assert calls[2:] == (["right"] * TURN + ["stubborn"] * TURN) * 2
    assert [measure.accuracy for measure in measures.values()] == [100, 50]


def test_of_several_people_in_one_input_each_counts():
    measures = turn_about({"half": lambda _: ["ann", "zed"]}, [1, 2], [{"ann", "bo"}, {"bo", "cy"}])
    assert measures["half"].accuracy == 25


@pytest.mark.parametrize(
    "build", [lbph, fisherfaces, lambda gallery: Transcription(gallery, patches=12).identify]
)
def test_the_baselines_recognise_faces(build):
    identify = build(generated_gallery(4, 5))
    probes = generated_gallery(4, 2, first_shot=5)
    assert all(identify(face) == name for name, faces in probes.items() for face in faces)

"""On vectors whose cosines are set by hand. A deviation is a cosine of 0.1."""

import numpy as np
import pytest

from patchface.checks.identity import Register, Signature, fit
from patchface.checks.photos import identity_findings
from patchface.vision.calibration import Calibration

LENGTH = 64
CALIBRATION = Calibration(np.zeros((0, LENGTH), np.float32), 0.1, 0)


def face(person, cosine=1.0, grade="clear", rest=LENGTH - 1):
    vector = np.zeros(LENGTH, np.float32)
    vector[person], vector[rest] = cosine, np.sqrt(1 - cosine**2)
    return Signature(vector, grade)


def codes(faces, person, register):
    return [[each.code for each in found] for found in identity_findings(faces, person, register)]


@pytest.mark.parametrize(
    ("cosine", "grade", "expected"),
    [
        (0.5, "clear", "same"),
        (0.33, "clear", "doubtful"),
        (0.2, "clear", "different"),
        (0.33, "hard", "same"),
        (0.2, "hard", "doubtful"),
        (0.05, "hard", "different"),
    ],
)
def test_a_hard_face_on_either_side_gets_the_benefit_of_doubt(cosine, grade, expected):
    assert fit(face(0, cosine, grade), [face(0)], CALIBRATION) == expected
    assert fit(face(0, cosine), [face(0, grade=grade)], CALIBRATION) == expected


def test_one_unusual_photo_among_many_speaks_for_its_like():
    assert fit(face(1, 0.7), [*[face(0)] * 20, face(1)], CALIBRATION) == "same"


def test_the_register_finds_just_those_who_are_in_it_after_any_changes():
    register, present, rng = Register(CALIBRATION), {}, np.random.default_rng(0)
    for person in rng.integers(12, size=200).tolist():
        present[person] = rng.random() < 0.6
        register.put(str(person), [face(person)] * present[person])
        owners = {each: register.owner(face(each, 0.9), None, []) for each in present}
        assert owners == {each: str(each) if there else None for each, there in present.items()}


def test_a_crowd_and_shared_flaws_raise_what_a_second_sign_up_must_show():
    register = Register(CALIBRATION)
    register.put("ada", [face(0)])
    register.put("masked", [face(1, grade="hard")])
    assert register.owner(face(0, 0.52, "hard"), None, []) == "ada"
    assert register.owner(face(1, 0.52, "hard"), None, []) is None
    for number in range(2000):
        register.put(str(number), [face(2)])
    assert [register.owner(face(0, cosine), None, []) for cosine in (0.52, 0.7)] == [None, "ada"]


def test_a_doubtful_face_vouches_for_no_other_in_its_request():
    register = Register(CALIBRATION)
    register.put("ada", [face(0)])
    stepping_stone, stranger = face(0, 0.33, rest=1), face(1)
    found = codes([stepping_stone, stranger], "ada", register)
    assert found == [["doubtful_person"], ["different_person"]]

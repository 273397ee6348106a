import cv2
import numpy as np
import pytest

from tests.support.faces import encoded, orl_face, photo_of

PEOPLE = (1, 3, 8, 10, 12, 23)


def covered(face, top, bottom, grey):
    face = face.copy()
    face[top:bottom, 12:80] = grey
    return face


SPOILT = {
    "blurred": lambda face: photo_of(cv2.GaussianBlur(face, (0, 0), 3)),
    "small": lambda face: photo_of(face, scale=0.3),
    "dark": lambda face: photo_of(face) // 3,
    "covered": lambda face: photo_of(covered(face, 68, 108, 220)),
}


def quality(vision, photo):
    return vision.read_probe(encoded(photo), "photo")[0].quality


def test_a_good_photo_has_no_problem(any_vision, orl):
    for person in PEOPLE:
        found = quality(any_vision, photo_of(orl_face(orl, person)))
        assert found.problems == () and found.score > 0.9


@pytest.mark.parametrize("problem", SPOILT)
def test_each_problem_is_named_and_lowers_the_score(vision, orl, problem):
    for person in PEOPLE:
        face = orl_face(orl, person)
        found = quality(vision, SPOILT[problem](face))
        assert problem in found.problems
        assert found.score < quality(vision, photo_of(face)).score


def test_a_profile_is_turned_and_not_covered(vision, shared_data):
    """These people are not among those whom the classifier was fitted on."""
    files = sorted(shared_data.glob("cfp/1[0-4]?/profile-01.jpg"))
    found = [vision.read_probe(file.read_bytes(), "photo")[0].quality.problems for file in files]
    assert np.mean(["turned" in problems for problems in found]) >= 0.9
    assert np.mean(["covered" in problems for problems in found]) <= 0.1


def test_a_crop_is_judged_on_what_needs_no_alignment(haar_vision):
    (face,) = haar_vision.read_probe(encoded(np.full((16, 16), 9, np.uint8)), "crop")
    assert {"small", "dark"} <= set(face.quality.problems) <= {"small", "dark", "blurred"}

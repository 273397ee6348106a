from dataclasses import replace

import cv2
import numpy as np
import pytest

from patchface.checks.photos import read_photos
from patchface.checks.usable import why_unusable
from patchface.vision.align import TEMPLATE
from tests.support.faces import encoded, orl_face, photo_of
from tests.support.photos import orl_photo


def findings(vision, data):
    (photo,) = read_photos([lambda: data], vision, None, [])
    return {each.code: each for each in photo.findings}


def test_a_smear_is_refused_with_its_cure_and_good_photos_pass(any_vision, orl):
    refusal = findings(any_vision, orl_photo(orl, 1, blur=8))["poor_quality"]
    assert refusal.refuses
    assert "in focus" in refusal.detail
    assert not any(findings(any_vision, orl_photo(orl, person)) for person in (1, 5, 7))


def test_a_face_of_under_32_pixels_is_taken_with_a_warning(vision, orl):
    data = orl_photo(orl, 1, scale=0.3)
    assert vision.read_probe(data, "photo")[0].box.height < 32
    (warning,) = findings(vision, data).values()
    assert (warning.code, warning.refuses) == ("low_quality", False)
    assert "move closer" in warning.detail


def test_texture_is_no_person_unless_the_detector_is_sure_and_a_person_never_is(vision, orl):
    (face,) = vision.read_probe(orl_photo(orl, 1), "photo")
    blotches = np.random.default_rng(7).integers(0, 256, (12, 12, 3), np.uint8)
    texture = cv2.resize(blotches, (112, 112), interpolation=cv2.INTER_CUBIC)
    assert "person's face" in why_unusable(replace(face, sample=texture, probability=0.8), vision)
    assert why_unusable(replace(face, sample=texture), vision) is None
    assert why_unusable(replace(face, probability=0.8), vision) is None


@pytest.mark.parametrize("degrees", [0, 25])
def test_landmarks_lie_on_the_features_and_turn_with_the_photo(any_vision, orl, degrees):
    photo = photo_of(orl_face(orl, 1), scale=2, margin=80)
    (upright,) = any_vision.read_probe(encoded(photo), "photo")
    turn = cv2.getRotationMatrix2D((172, 192), degrees, 1)
    (face,) = any_vision.read_probe(encoded(cv2.warpAffine(photo, turn, (344, 384))), "photo")
    assert np.abs(face.landmarks - (upright.landmarks @ turn[:, :2].T + turn[:, 2])).max() < 14
    expected = np.column_stack([TEMPLATE / 112, np.ones(5)]) @ face.transform.T
    assert np.abs(face.landmarks - expected).max() < 14

from dataclasses import replace

import numpy as np
import pytest

from patchface.drawing import NAMED, STRANGER, explain_png
from patchface.models.model import NO_PATCHES
from patchface.models.results import Identification, Patches
from patchface.vision.decode import decode_image
from tests.support.faces import encoded, orl_face, photo_of

HALVES = np.array([[0, 0, 1, 0.5], [0, 0.5, 1, 0.5]])
TOP_COUNTS = Patches(HALVES, np.full(2, 0.5), np.ones(2), np.array([0.95, 0.05]))
ANSWER = Identification("Zoë", 0.9, 0.5, [], TOP_COUNTS, 0, 0.5, True)


def explained(vision, pixels, input, answer):
    faces = vision.read_probe(encoded(pixels), input)
    return decode_image(explain_png(encoded(pixels), faces, [answer] * len(faces))), faces


def test_weight_brightens_its_place_on_the_face_and_nothing_else(haar_vision, orl):
    photo = photo_of(orl_face(orl, 1), scale=2, margin=200)
    picture, (face,) = explained(haar_vision, photo, "photo", ANSWER)
    change = picture.sum(axis=2, dtype=int) - photo.sum(axis=2, dtype=int)
    (upper_x, upper_y), (lower_x, lower_y) = (
        (face.transform @ [0.5, y, 1]).astype(int) for y in (0.35, 0.7)
    )
    assert change[upper_y, upper_x] > 0 > change[lower_y, lower_x]
    assert not change[:100].any()


def test_a_stranger_is_framed_in_another_colour(haar_vision, orl):
    for subject, colour in [("Zoë", NAMED), (None, STRANGER)]:
        answer = replace(ANSWER, subject=subject, patches=NO_PATCHES)
        picture, _ = explained(haar_vision, orl_face(orl, 1), "crop", answer)
        assert tuple(picture[-1, 50]) == colour


@pytest.mark.parametrize(("shape", "side"), [((1, 1), 512), ((16, 16), 512), ((2, 5000), 2048)])
def test_any_crop_and_any_name_give_a_picture_of_readable_size(haar_vision, shape, side):
    answer = replace(ANSWER, subject="<李> " * 60)
    picture, _ = explained(haar_vision, np.zeros(shape, np.uint8), "crop", answer)
    assert max(picture.shape) == side

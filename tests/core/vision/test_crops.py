import cv2
import numpy as np
import pytest

from patchface.vision.align import warp_crop
from patchface.vision.decode import decode_image
from tests.support.faces import encoded, orl_face, photo_of


@pytest.fixture(scope="module")
def crops(orl):
    return [orl_face(orl, person, shot) for person in range(1, 41) for shot in (1, 2, 3)]


def test_aligned_crops_embed_like_photos_of_them(vision, crops):
    alignment = vision.crop_alignment(crops)
    some = crops[::12]
    as_crops = vision.embedder.embed(np.stack([warp_crop(crop, alignment) for crop in some]))
    faces = [vision.read_probe(encoded(photo_of(crop)), "photo")[0].sample for crop in some]
    assert np.median(np.sum(as_crops * vision.embedder.embed(np.stack(faces)), axis=1)) > 0.8


def test_the_alignment_stays_when_a_few_crops_leave_or_move(vision, crops):
    assert np.array_equal(vision.crop_alignment(crops), vision.crop_alignment(crops[:2:-1]))


def test_small_crops_get_nearly_the_same_alignment(vision, crops):
    small = [cv2.resize(crop, (23, 28), interpolation=cv2.INTER_AREA) for crop in crops[:20]]
    middle = [vision.crop_alignment(each) @ [0.5, 0.5, 1] for each in (crops[:20], small)]
    assert np.allclose(*middle, atol=5)


def test_digits_noise_and_nothing_get_no_alignment(vision):
    digits = [
        cv2.putText(np.zeros((16, 16), np.uint8), str(digit), (3, 13), 0, 0.5, 255)
        for digit in range(10)
    ]
    noise = list(np.random.default_rng(0).integers(0, 256, (10, 64, 64), np.uint8))
    assert [vision.crop_alignment(each) for each in (digits, noise, [])] == [None] * 3


@pytest.mark.parametrize("name", ["yaleb", "ar"])
def test_tight_and_dark_crops_get_an_upright_alignment(vision, shared_data, name):
    paths = sorted((shared_data / name).glob("*/*"))[:800:13]
    alignment = vision.crop_alignment([decode_image(path.read_bytes()) for path in paths])
    assert alignment[0, 1] == 0
    assert alignment[0] @ [0.5, 0.5, 1] == pytest.approx(56, abs=3)


def test_a_large_crop_is_warped_without_aliasing():
    stripes = np.tile(np.uint8([0, 255]), (500, 250))
    warped = warp_crop(stripes, np.eye(2, 3) * 112)
    assert warped.shape == (112, 112, 3)
    assert warped.std() < 15

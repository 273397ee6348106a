import io

import numpy as np
import pytest
from PIL import Image

from patchface.errors import InputError
from patchface.vision.decode import decode_image
from tests.support.faces import encoded, generated_face, orl_face, photo_of


def refusal(vision, pixels, face=None):
    with pytest.raises(InputError) as raised:
        vision.read_enrolment(encoded(pixels), "photo", face)
    return raised.value


@pytest.fixture(scope="module")
def group(orl):
    return photo_of(*(orl_face(orl, person) for person in (1, 2, 5)), scale=[1.6, 1.1, 1.35])


def test_no_face_suggests_a_crop_gallery(any_vision):
    error = refusal(any_vision, np.full((100, 100), 128, np.uint8))
    assert (error.code, error.facts) == ("no_face", {"boxes": []})
    assert '"crop"' in error.detail


def test_a_rival_face_is_refused_and_a_bystander_is_not(any_vision, group, orl):
    error = refusal(any_vision, group)
    assert (error.code, len(error.facts["boxes"])) == ("several_faces", 3)
    photo = photo_of(orl_face(orl, 1), orl_face(orl, 2), scale=[0.8, 1.6])
    assert any_vision.read_enrolment(encoded(photo), "photo").box[0] > 150


@pytest.mark.parametrize(("choice", "rank"), [("largest", 0), ("center", 2), (1, 1)])
def test_a_face_can_be_chosen(any_vision, group, choice, rank):
    expected = any_vision.read_probe(encoded(group), "photo")[rank]
    stored = any_vision.read_enrolment(encoded(group), "photo", choice)
    assert stored.box == expected.box
    assert np.array_equal(any_vision.sample_of(stored, "photo"), expected.sample)


@pytest.mark.parametrize("choice", [3, -1, "left"])
def test_a_face_that_is_not_there_cannot_be_chosen(haar_vision, group, choice):
    assert refusal(haar_vision, group, choice).code == "no_such_face"


@pytest.mark.parametrize("input", ["photo", "crop"])
@pytest.mark.parametrize("scale", [1, 6])
def test_a_stored_face_gives_the_probes_very_sample(any_vision, orl, input, scale):
    data = encoded(photo_of(orl_face(orl, 1), scale=scale, margin=50 * scale), "JPEG")
    sample = any_vision.sample_of(any_vision.read_enrolment(data, input), input)
    assert np.array_equal(sample, any_vision.read_probe(data, input)[0].sample)


def test_a_face_stored_without_weights_is_aligned_again_with_them(vision, haar_vision, orl):
    photos = [encoded(photo_of(orl_face(orl, person, 2))) for person in range(1, 7)]
    stored = [haar_vision.read_enrolment(photo, "photo") for photo in photos]
    expected = np.array([vision.read_probe(photo, "photo")[0].sample for photo in photos], float)
    before, after = (
        np.abs(expected - [each.sample_of(face, "photo") for face in stored]).mean()
        for each in (haar_vision, vision)
    )
    assert after < 0.6 * before


@pytest.mark.parametrize("input", ["photo", "crop"])
def test_metadata_is_neither_stored_nor_part_of_the_digest(haar_vision, orl, input):
    photo = photo_of(orl_face(orl, 1))
    exif = Image.Exif()
    exif[315], exif[274] = "a private note", 3
    stored = haar_vision.read_enrolment(encoded(photo[::-1, ::-1], exif=exif), input)
    assert Image.open(io.BytesIO(stored.data)).info == {}
    assert b"private" not in stored.data
    assert stored == haar_vision.read_enrolment(encoded(photo, "BMP"), input)
    photo[0, 0] += 1
    assert stored.digest != haar_vision.read_enrolment(encoded(photo), input).digest


@pytest.mark.parametrize(
    ("size", "kept"), [((16, 16), (16, 16)), ((1024, 512), (256, 128)), ((1, 3000), (1, 256))]
)
def test_a_crop_stays_grey_and_is_only_ever_scaled_down(haar_vision, size, kept):
    data = encoded(np.dstack([generated_face(0, size=size)] * 3))
    assert decode_image(haar_vision.read_enrolment(data, "crop").data).shape == kept
    (face,) = haar_vision.read_probe(data, "crop")
    assert tuple(face.transform @ [1, 1, 1]) == face.box[2:] == size[::-1]

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from patchface.errors import LimitError
from patchface.vision import ImageLimits
from tests.support.faces import encoded, orl_face, photo_of


def faces_in(vision, pixels, format="BMP", **options):
    return vision.read_probe(encoded(pixels, format, **options), "photo")


def similarity(vision, first, second):
    return float(vision.embedder.embed(np.stack([first.sample, second.sample])).prod(axis=0).sum())


def centre(face):
    return face.transform @ [0.5, 0.5, 1]


def test_faces_come_largest_first_with_boxes_inside_the_photo(any_vision, orl):
    photo = photo_of(*(orl_face(orl, person) for person in (1, 2, 5)), scale=[1, 2, 1.5], margin=10)
    faces = faces_in(any_vision, photo)
    assert np.digitize([centre(face)[0] for face in faces], [107, 301]).tolist() == [1, 2, 0]
    for face in faces:
        x, y, width, height = face.box
        assert 0 <= x < centre(face)[0] < x + width <= photo.shape[1]
        assert 0 <= y < centre(face)[1] < y + height <= photo.shape[0]
        assert face.sample.shape == (112, 112, 3)


@pytest.mark.parametrize("scale", [1, 7.3])
def test_the_transform_leads_from_the_sample_to_the_upload(any_vision, orl, scale):
    photo = photo_of(orl_face(orl, 1), scale=scale, margin=round(41 * scale))
    (face,) = faces_in(any_vision, photo)
    coefficients = (face.transform / [448, 448, 1]).ravel().tolist()
    expected = Image.fromarray(photo).transform((448, 448), Image.AFFINE, coefficients, 2).reduce(4)
    assert np.abs(np.asarray(expected, float) - face.sample).mean() < 1.5


@pytest.mark.parametrize("scale", [0.5, 3, 16])
def test_a_close_up_that_fills_the_frame_is_found(any_vision, orl, scale):
    close_up = cv2.resize(orl_face(orl, 1)[25:108, 8:84], None, fx=scale, fy=scale)
    (face,) = faces_in(any_vision, close_up)
    assert face.box.width > 0.7 * close_up.shape[1]


def test_small_faces_are_found_in_a_twelve_megapixel_jpeg(vision, orl):
    photo = np.full((3000, 4000), 90, np.uint8)
    for person in range(1, 13):
        small = cv2.resize(orl_face(orl, person), (55, 67), interpolation=cv2.INTER_AREA)
        photo[200 * person : 200 * person + 67, 300 * person : 300 * person + 55] = small
    faces = sorted(faces_in(vision, photo, "JPEG", quality=90), key=lambda face: face.box.x)
    assert [face.box.x // 100 for face in faces] == list(range(3, 37, 3))
    for person, face in enumerate(faces, 1):
        (alone,) = faces_in(vision, photo_of(orl_face(orl, person)))
        assert similarity(vision, face, alone) > 0.7


def turned(photo, degrees):
    return Image.fromarray(photo).rotate(-degrees, Image.BICUBIC, fillcolor=(60, 53, 48))


def tilt(face):
    return np.angle(face.transform[:, 0] @ [1, 1j], deg=True)


@pytest.mark.parametrize("degrees", [-90, -45, -20, 30, 45, 60])
def test_a_tilted_head_is_set_upright(vision, orl, degrees):
    for person in (1, 2, 7):
        photo = photo_of(orl_face(orl, person))
        (upright,), (face,) = faces_in(vision, photo), faces_in(vision, turned(photo, degrees))
        assert tilt(face) - tilt(upright) == pytest.approx(degrees, abs=8)
        assert similarity(vision, face, upright) > 0.85


@pytest.mark.parametrize("degrees", [-45, -15, 15, 45])
def test_a_tilted_head_is_set_upright_without_weights(haar_vision, orl, degrees):
    photo = photo_of(orl_face(orl, 1))
    (upright,), (face,) = (faces_in(haar_vision, p) for p in (photo, turned(photo, degrees)))
    assert tilt(face) - tilt(upright) == pytest.approx(degrees, abs=6)


@pytest.mark.parametrize("rows", [slice(66, 108), slice(44, 58)], ids=["mask", "dark glasses"])
def test_a_covered_face_is_aligned_like_the_bare_one(vision, orl, rows):
    for person in (1, 2, 7):
        bare = orl_face(orl, person)
        covered = bare.copy()
        covered[rows, 16:76] = 220 if rows.start > 60 else 20
        (expected,), (face,) = (faces_in(vision, photo_of(each)) for each in (bare, covered))
        assert np.hypot(*(centre(face) - centre(expected))) < 0.1 * expected.box.width


def test_both_detectors_align_to_one_template(vision, haar_vision, orl):
    eyes_and_mouth = np.array([[0.34, 0.66, 0.5], [0.46, 0.46, 0.82], [1, 1, 1]])
    errors = []
    for person in range(1, 11):
        photo = photo_of(orl_face(orl, person))
        (expected,), (face,) = faces_in(vision, photo), faces_in(haar_vision, photo)
        offsets = (face.transform - expected.transform) @ eyes_and_mouth
        errors.append(np.hypot(*offsets).mean() / np.hypot(*expected.transform[:, 0]))
    assert np.median(errors) < 0.035


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (1, 900), (900, 1), (20, 50_000), (240, 320)])
@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_noise_and_blanks_of_any_shape_show_no_face(any_vision, shape, format):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert faces_in(any_vision, noise if format == "PNG" else 0 * noise, format) == []


def test_a_crowd_past_the_limit_is_refused(any_vision, orl):
    data = encoded(photo_of(*(orl_face(orl, person) for person in (1, 2, 5)), scale=1))
    assert len(replace(any_vision, limits=ImageLimits(max_faces=3)).read_probe(data, "photo")) == 3
    with pytest.raises(LimitError, match="more than 2 faces"):
        replace(any_vision, limits=ImageLimits(max_faces=2)).read_probe(data, "photo")


def test_a_large_photo_gives_the_same_face_however_it_was_saved(vision, orl):
    photo = photo_of(orl_face(orl, 1), scale=8, margin=601)
    (expected,) = faces_in(vision, photo)
    exif = Image.Exif()
    exif[274] = 6
    for pixels, options in [(photo, {"progressive": True}), (np.rot90(photo), {"exif": exif})]:
        (face,) = faces_in(vision, pixels, "JPEG", quality=90, **options)
        assert np.allclose(face.box, expected.box, atol=12)
        assert similarity(vision, face, expected) > 0.98


def test_real_photos_show_their_face_in_every_format(vision, shared_data):
    paths = sorted((shared_data / "formats" / "pillow").glob("hopper*"))
    faces = [face for path in paths for face in vision.read_probe(path.read_bytes(), "photo")]
    assert len(faces) == len(paths) > 5
    assert min(similarity(vision, face, faces[0]) for face in faces) > 0.7

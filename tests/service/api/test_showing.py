"""What a page needs to draw on a photo: the picture upright, and faces at known places."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from tests.support.faces import encoded, orl_face, photo_of
from tests.support.service import enrol, ok, parts, refusal


def identify_at(http, pixels, places):
    body = {"image": base64.b64encode(encoded(pixels)).decode(), "places": places}
    return http.post("/identify", json=body)


@pytest.fixture
def photos(new_gallery, orl):
    http = new_gallery("photo")
    for person in (1, 5):
        enrol(http, f"s{person}", photo_of(orl_face(orl, person)))
    return http


def test_places_repeat_an_answer_in_their_own_order_and_outlast_a_cover(photos, orl):
    pixels = photo_of(orl_face(orl, 1, 3), orl_face(orl, 5, 3))
    found = ok(photos.post("/identify", files=parts(pixels)))["faces"][::-1]
    places = [face["transform"] for face in found]
    again = ok(identify_at(photos, pixels, places))["faces"]
    assert len(again) == 2
    for before, after in zip(found, again, strict=True):
        scores = [{c["subject"]: c["score"] for c in f["candidates"]} for f in (before, after)]
        assert scores[1] == pytest.approx(scores[0], rel=0.05, abs=0.02)

    pixels[:] = 20
    assert ok(photos.post("/identify", files=parts(pixels)))["faces"] == []
    covered = ok(identify_at(photos, pixels, places))["faces"]
    assert [(face["transform"], face["subject"]) for face in covered] == [(p, None) for p in places]


def test_unusable_places_are_refused(photos, new_gallery, orl):
    pixels, place = photo_of(orl_face(orl, 1)), [[90, 0, 60], [0, 90, 60]]
    for places, expected in [
        ([[[0, 0, 5], [0, 0, 5]]], (422, "no_such_face")),
        ([[[90, 0, 900], [0, 90, 60]]], (422, "no_such_face")),
        ([[[1e9, 0, 0], [0, 90, 0]]], (422, "invalid_request")),
        ([place[:1]], (422, "invalid_request")),
        ([place] * 257, (413, "too_many_faces")),
    ]:
        assert refusal(identify_at(photos, pixels, places)) == expected
    assert ok(identify_at(photos, pixels, [[[1e6, 0, 0], [0, 1e6, 0]]]))["faces"]
    assert refusal(identify_at(new_gallery("crop"), pixels, [place])) == (422, "wrong_input")


def test_a_preview_is_upright_and_gives_the_size_that_boxes_refer_to(app_client):
    pixels, exif = np.zeros((1000, 3000), np.uint8), Image.Exif()
    pixels[:, :1500], exif[0x0112] = 255, 6  # The left side belongs on top.
    answer = app_client.post("/preview", files=parts(encoded(pixels, "JPEG", exif=exif)))
    shown = np.array(Image.open(io.BytesIO(answer.content)).convert("L"))
    assert [answer.headers[f"X-Upright-{side}"] for side in ("Width", "Height")] == ["1000", "3000"]
    assert shown.shape == (2048, 683)
    assert shown[:1000].min() > 250
    assert shown[1048:].max() < 5
    assert refusal(app_client.post("/preview", files=parts(b"junk"))) == (422, "invalid_image")
    assert refusal(app_client.post("/preview", json={"vector": [1]})) == (422, "wrong_input")

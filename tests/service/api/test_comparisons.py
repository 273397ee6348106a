import base64
from functools import partial

import numpy as np
import pytest

from tests.support.faces import generated_face
from tests.support.photos import orl_photo
from tests.support.service import gallery_state, in_process, ok, parts, refusal


@pytest.fixture(scope="module", params=["no_weights", "weights"])
def http(request, tmp_path_factory):
    with in_process(
        tmp_path_factory.mktemp("home"), request.getfixturevalue(request.param)
    ) as http:
        yield http
        assert gallery_state(http)["revision"] == 0


@pytest.fixture
def photo(orl):
    return partial(orl_photo, orl)


def compare(http, *images, **query):
    return http.post("/compare", params=query, files=parts(*images))


def test_detect_lists_faces_largest_first_with_landmarks_inside_their_boxes(http, photo):
    faces = ok(http.post("/detect", files=parts(photo(1, 5, scale=[1.3, 2]))))["faces"]
    assert faces[0]["box"]["x"] > faces[1]["box"]["x"]
    for face in faces:
        x, y, width, height = face["box"].values()
        shares = (np.array(face["landmarks"]) - (x, y)) / (width, height)
        assert shares.shape == (5, 2)
        assert 0 < shares.min() < shares.max() < 1
        assert (face["quality"]["problems"], "embedding" in face) == ([], False)
    assert ok(http.post("/detect", files=parts(generated_face(0) * 0)))["faces"] == []


def test_detect_gives_vectors_that_tell_people_apart_or_says_why_not(http, photo):
    images = photo(1), photo(1, shot=3), photo(5)
    answers = [http.post("/detect?embedding=true", files=parts(image)) for image in images]
    if ok(http.get("/health"))["embedding"] is None:
        assert refusal(answers[0]) == (409, "no_embedding")
    else:
        one, again, other = np.array([ok(each)["faces"][0]["embedding"] for each in answers])
        assert one @ one == pytest.approx(1, abs=1e-5)
        assert one @ again > one @ other + 0.2


def test_compare_decides_alike_in_either_order_and_as_json(http, photo):
    pair = photo(5), photo(5, shot=2)
    same, turned = ok(compare(http, *pair)), ok(compare(http, *pair[::-1]))
    assert same["same"]
    assert turned == same | {"faces": same["faces"][::-1]}
    images = [base64.b64encode(image).decode() for image in pair]
    assert ok(http.post("/compare", json={"images": images})) == same
    other = ok(compare(http, photo(5), photo(10)))
    assert not other["same"]
    assert other["confidence"] < other["threshold"] < same["confidence"]
    assert ok(compare(http, photo(5), photo(10), threshold=0))["same"]


def test_two_strangers_smears_do_not_match(http, photo):
    assert not ok(compare(http, photo(1, blur=8), photo(5, blur=8)))["same"]


def test_compare_takes_the_largest_face_unless_told_otherwise(http, photo):
    pair = photo(1, 5, scale=[2, 1.5]), photo(10, 5, shot=2, scale=[2, 1.5])
    assert [ok(compare(http, *pair, **query))["same"] for query in ({}, {"face": 1})] == [
        False,
        True,
    ]
    assert refusal(compare(http, *pair, face=2)) == (422, "no_such_face")


def test_refusals_name_the_cause_and_the_image(http, photo):
    for count in (1, 3):
        assert refusal(compare(http, *[photo(1)] * count)) == (422, "two_images_needed")
    for second, code in ((generated_face(0) * 0, "no_face"), (b"junk", "invalid_image")):
        refused = compare(http, photo(1), second)
        assert (refusal(refused), refused.json()["index"]) == ((422, code), 1)
    assert refusal(http.post("/compare", json={"vectors": [[1], [2]]})) == (422, "wrong_input")
    assert refusal(http.post("/detect", json={"vector": [1]})) == (422, "wrong_input")

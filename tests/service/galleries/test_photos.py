import pytest

from tests.support.faces import generated_face, orl_face, photo_of
from tests.support.service import enrol, in_process, ok, parts, refusal


@pytest.fixture(params=["no_weights", "weights"])
def http(request, tmp_path):
    with in_process(tmp_path, request.getfixturevalue(request.param)) as client:
        yield client


def test_the_default_gallery_finds_and_names_each_face(http, orl):
    for person in (1, 5, 7):
        enrol(http, f"s{person}", *(photo_of(orl_face(orl, person, shot)) for shot in (1, 3, 5)))
    group = photo_of(orl_face(orl, 5, 3), orl_face(orl, 7, 5), scale=[1.3, 2])
    answer = ok(http.post("/identify", files=parts(group)))
    assert [face["subject"] for face in answer["faces"]] == ["s7", "s5"]
    assert answer.get("notice") == ok(http.get("/health"))["notice"]
    assert ("notice" in answer) == (ok(http.get("/health"))["embedding"] is None)
    assert ok(http.post("/verify", data={"subject": "s7"}, files=parts(group)))["verified"]
    assert ok(http.post("/identify", files=parts(generated_face(0) * 0)))["faces"] == []


def test_a_group_photo_can_enrol_each_of_its_people_once(http, orl):
    group = photo_of(orl_face(orl, 5), orl_face(orl, 7))

    def attempt(subject, image, **query):
        return http.post("/enroll", params=query, data={"subject": subject}, files=parts(image))

    refused = attempt("ada", group)
    assert (refusal(refused), len(refused.json()["boxes"])) == ((422, "several_faces"), 2)
    first, second = ok(attempt("ada", group, face=0)), ok(attempt("bo", group, face=1))
    assert first["samples"][0]["box"] != second["samples"][0]["box"]
    assert refusal(attempt("cy", group, face="largest")) == (409, "duplicate_image")
    assert refusal(attempt("cy", generated_face(0) * 0)) == (422, "no_face")

"""One image gives one answer, however a client sends it."""

import base64
import codecs
import json
from urllib.parse import quote_from_bytes, quote_plus

import pytest

from tests.support.faces import encoded, generated_face
from tests.support.service import ok, parts

# Large enough to be unescaped in several pieces.
FACE = encoded(generated_face(1, 9, size=(320, 280)))
BASE64 = base64.b64encode(FACE).decode()
AS_CURL = {"content-type": "application/x-www-form-urlencoded"}


def ways(field):
    return {
        "raw": {"content": FACE, "headers": {"content-type": "image/png"}},
        "raw, as curl states it": {"content": FACE, "headers": AS_CURL},
        "a part with no file name": {"files": {field: (None, FACE)}},
        "a part in base64": {"files": {field: (None, BASE64)}},
        "a form in base64": {"data": {field: BASE64}},
        "a form in unescaped base64": {"content": f"{field}={BASE64}", "headers": AS_CURL},
        "a form of the file": {"content": f"{field}={quote_from_bytes(FACE)}", "headers": AS_CURL},
        "a form of the file, with pluses": {"content": f"{field}={quote_plus(FACE)}"},
        "JSON behind a BOM": {"content": codecs.BOM_UTF8 + json.dumps({field: BASE64}).encode()},
        "JSON, as curl states it": {"content": json.dumps({field: BASE64}), "headers": AS_CURL},
    }


@pytest.mark.parametrize("route", ["/identify", "/identify/batch", "/verify", "/explain"])
def test_every_way_of_sending_gives_the_same_answer(crops, route):
    query = {"subject": "person-1"} if route == "/verify" else {}
    usual = crops.post(route, params=query, files=parts(FACE))
    assert usual.status_code == 200
    for way, sent in ways("image").items():
        assert crops.post(route, params=query, **sent).content == usual.content, way


def test_every_way_of_sending_enrols_the_same_sample(crops):
    query = {"subject": "person-1"}
    answers = [crops.post("/enroll", params=query, **sent) for sent in ways("image").values()]
    assert len({ok(answer)["samples"][0]["id"] for answer in answers}) == 1


def test_every_way_of_sending_reaches_comprefaces_routes(app_client):
    ok(app_client.put("/galleries/default", json={"input": "crop"}))
    url, key = "/api/v1/recognition/faces?subject=ada", {"x-api-key": "any"}
    answers = [
        app_client.post(url, **sent | {"headers": sent.get("headers", {}) | key})
        for sent in ways("file").values()
    ]
    assert len({ok(answer)["image_id"] for answer in answers}) == 1


def test_options_may_be_anywhere_and_may_repeat_one_value(crops):
    for query, sent in [
        ({"top_k": 2, "threshold": 0.25}, {"files": parts(FACE), "data": {"threshold": ""}}),
        ({"top_k": [2, 2]}, {"data": {"image": BASE64, "top_k": 2, "threshold": "0.25"}}),
        ({"threshold": ".25"}, {"json": {"image": BASE64, "top_k": 2, "threshold": 0.25}}),
        ({"threshold": 0.25}, {"json": {"image": BASE64, "top_k": 2, "threshold": None}}),
        ({}, {"files": {"image": FACE, "top_k": b"2", "threshold": b"0.25"}}),
    ]:
        (face,) = ok(crops.post("/identify", params=query, **sent))["faces"]
        assert (len(face["candidates"]), face["threshold"]) == (2, 0.25)


def test_a_misspelt_option_is_named_beside_the_right_ones(crops):
    detail = crops.post("/identify", params={"treshold": 0.99}, content=FACE).json()["detail"]
    assert "treshold" in detail and "threshold" in detail


def test_a_whole_number_is_a_name(crops):
    enrolled = ok(crops.post("/enroll", json={"subject": 1042, "image": BASE64, "face": 0}))
    assert enrolled["subject"] == "1042"
    assert ok(crops.patch("/subjects/1042", json={"name": 7}))["name"] == "7"


FORM = {"content-type": "multipart/form-data; boundary=b"}


def part(disposition, content):
    return b"--b\r\nContent-Disposition: form-data%b\r\n\r\n%b\r\n" % (disposition, content)


@pytest.mark.parametrize(
    "rest",
    [
        part(b'; name="image"; filename="b"', FACE[:900]),
        part(b"", b"1") + b"--b--",
        part(b'; name="top_k"', b"1") * 2000 + b"--b--",
    ],
    ids=["cut off", "no name", "too many"],
)
def test_no_part_of_a_broken_form_is_silently_dropped(crops, rest):
    body = part(b'; name="image"; filename="a"', FACE) + rest
    refusal = crops.post("/identify/batch", content=body, headers=FORM)
    assert (refusal.status_code, refusal.json()["code"]) == (422, "invalid_multipart")


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_file_is_blamed_by_its_name(crops, encoding):
    body = part('; name="image"; filename="Zoë.png"'.encode(encoding), b"text") + b"--b--"
    refusal = crops.post("/enroll", params={"subject": "a"}, content=body, headers=FORM)
    assert refusal.json()["file"] == "Zoë.png"

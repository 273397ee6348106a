"""Double Take's requests, replayed, and the rest of the protocol that the SDK does not reach."""

import base64

import httpx
import pytest

from patchface.vision import Box
from patchface_service.client import Client
from patchface_service.compreface.scales import corners
from tests.support.service import ServerProcess


@pytest.fixture
def http(server):
    base = f"{server.url}/api/v1/recognition"
    with httpx.Client(base_url=base, headers={"x-api-key": "any"}, timeout=60) as client:
        yield client


def part(image):
    return {"file": ("snapshot.jpg", image, "image/jpeg")}


def double_take_sees(http, image):
    """The names that it would report, at its default confidences."""
    url = "/recognize?face_plugins=undefined&det_prob_threshold=0.8"
    subjects = [face["subjects"][0] for face in http.post(url, files=part(image)).json()["result"]]
    assert not any(0.4 <= subject["similarity"] < 0.6 for subject in subjects)
    return [each["subject"] if each["similarity"] >= 0.6 else "unknown" for each in subjects]


def test_double_take_trains_recognises_and_untrains(http, photo):
    assert double_take_sees(http, photo(1)) == ["unknown"]
    for name, person in {"zoë & co": 1, "bob": 5}.items():
        trained = http.post("/faces", params={"subject": name}, files=part(photo(person)))
        assert (trained.status_code, trained.json()["subject"]) == (201, name)
    assert double_take_sees(http, photo(1, 21, scale=[2, 1.4])) == ["zoë & co", "unknown"]

    for deleted in (1, 0):
        assert http.delete("/faces", params={"subject": "zoë & co"}).json() == {"deleted": deleted}
    assert double_take_sees(http, photo(1)) == ["unknown"]


def test_the_default_detection_threshold_keeps_every_face(http, photo):
    group = part(photo(*range(11, 21)))

    def faces_at(threshold):
        answer = http.post("/recognize", params={"det_prob_threshold": threshold}, files=group)
        return len(answer.json().get("result", []))

    assert faces_at(0) == faces_at(0.8) > faces_at(0.999)


def test_images_in_json_and_pages_of_examples(http, photo):
    for shot in (1, 3, 7):
        image = base64.b64encode(photo(1, shot=shot)).decode()
        last = http.post("/faces?subject=ada", json={"file": image}).json()
    assert http.get("/faces?subject=ada&size=2&page=1").json() == {
        "faces": [last],
        "page_number": 1,
        "page_size": 2,
        "total_pages": 2,
        "total_elements": 3,
    }
    assert http.get("/faces?subject=nobody").json()["faces"] == []
    assert http.delete("/faces").json() == {"deleted": 3}
    assert http.get("/subjects").json() == {"subjects": []}


def test_errors_are_a_message_and_a_code(http, photo):
    refusals = {
        20: http.get("/subjects", headers={"x-api-key": ""}),
        33: http.post("/faces", files=part(photo(1))),
        34: http.post("/recognize", files={"image": photo(1)}),
    }
    for code, response in refusals.items():
        assert (response.status_code, response.json()["code"]) == (400, code)
        assert response.json().keys() == {"message", "code"}


def test_a_key_selects_its_gallery(tmp_path, no_weights, photo):
    with ServerProcess(tmp_path / "home", no_weights) as server:
        admin_key = Client(server.url).create_key("admin", "admin").key
        admin = Client(server.url, gallery="door", key=admin_key)
        admin.put_gallery()
        door_key = admin.create_key("door", "enroll", gallery="door").key

        def enrol_with(key):
            url = "/api/v1/recognition/faces?subject=ada"
            return server.http.post(url, files=part(photo(1)), headers={"x-api-key": key})

        assert enrol_with("any").json()["code"] == 10
        assert enrol_with(door_key).status_code == 201
        assert {each.name: each.people for each in admin.galleries()} == {"default": 0, "door": 1}


def test_options_may_be_form_fields_and_unknown_ones_are_ignored(http, photo):
    for name, person in {"ada": 1, "bo": 5}.items():
        added = http.post("/faces?colour=red", data={"subject": name}, files=part(photo(person)))
        assert added.json()["subject"] == name
    fields = {"prediction_count": 2, "face_plugins": "age"}
    (face,) = http.post("/recognize", data=fields, files=part(photo(1))).json()["result"]
    assert [each["subject"] for each in face["subjects"]] == ["ada", "bo"]
    for unusable in ({"json": {"subject": ["bo"]}}, {"json": {"subject": None}}):
        assert http.request("DELETE", "/faces", **unusable).status_code == 400
    assert http.request("DELETE", "/faces", data={"subject": "bo"}).json() == {"deleted": 1}
    assert http.get("/subjects").json() == {"subjects": ["ada"]}


def test_a_route_that_is_not_covered_answers_with_a_message_too(http, server):
    for status, response in [
        (404, http.get("/nowhere")),
        (405, http.get("/recognize")),
        (404, http.post(f"{server.url}/api/v1/verification/embeddings/verify")),
    ]:
        assert (response.status_code, response.json().keys()) == (status, {"message", "code"})


def test_a_box_has_comprefaces_margin_and_stays_in_the_image(http, server, photo):
    added = server.http.post("/enroll?subject=ada", content=photo(1)).json()
    ours = added["samples"][0]["box"]
    box = http.post("/recognize", files=part(photo(1))).json()["result"][0]["box"]
    area = (box["x_max"] - box["x_min"]) * (box["y_max"] - box["y_min"])
    assert area / (ours["width"] * ours["height"]) == pytest.approx(1.7, abs=0.1)
    assert list(corners(Box(2, 3, 90, 100), (95, 105)).values()) == [0, 0, 95, 105]


def test_a_lower_cased_name_erases_its_person(http, photo):
    http.post("/faces?subject=Jean", files=part(photo(1)))
    assert http.delete("/faces?subject=jean").json() == {"deleted": 1}

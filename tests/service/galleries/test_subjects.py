import hashlib
import io
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from patchface.models.model import Model
from patchface_service.galleries import catalogue
from patchface_service.server.startup import open_service
from tests.support.faces import encoded, generated_face
from tests.support.service import (
    ServerProcess,
    enrol,
    enrol_crops,
    enrol_directly,
    gallery_state,
    identify,
    ok,
    path_of,
    ranked,
    refusal,
    settings_for,
    train,
)

NAMES = [
    *("a/b", "a/b/samples", "a%2Fb", "/", "a/", ".", "..", "../../etc/passwd", "a\\b", "a?b#c&d+e"),
    *(
        'O\'Neil "Bo"',
        "<b>x</b>",
        "'; DROP TABLE subjects; --",
        "李小龍",
        "👩‍🚀",
        "Ada",
        "%",
    ),
]


def people(http, **query):
    return {
        each["name"]: each["samples"]
        for each in ok(http.get("/subjects", params=query))["subjects"]
    }


@pytest.fixture
def real_http(tmp_path, no_weights):
    """Starlette's test client decodes a path twice, which a real server does not."""
    with ServerProcess(tmp_path / "home", no_weights) as server:
        yield server.http


def test_any_text_is_a_name_of_its_own(real_http):
    http = real_http
    enrol_crops(http, {name: [generated_face(number)] for number, name in enumerate(NAMES)})
    assert sorted(ranked(http, generated_face(0, 1))) == sorted(NAMES)
    for number, name in enumerate(NAMES):
        assert ok(http.get(path_of(name))) == {"name": name, "samples": 1}
        assert ok(http.get("/samples", params={"subject": name}))["samples"][0]["subject"] == name
        ok(http.delete(path_of(name)))
        assert people(http).keys() == set(NAMES[number + 1 :])


def test_spellings_that_look_alike_are_one_person(new_gallery):
    http = new_gallery("crop")
    enrol(http, "José Luis", generated_face(0, 0))
    enrol(http, unicodedata.normalize("NFD", " José  Luis "), generated_face(0, 1))
    assert people(http) == {"José Luis": 2}


def test_case_and_invisible_characters_do_not_make_another_person(new_gallery):
    http = new_gallery("crop")
    for shot, name in enumerate(["Zoë B", "zoë b", "ZOË\u200b B\u200e", "\ufeffZo\u00adë B\ufe0f"]):
        assert enrol(http, name, generated_face(0, shot))["subject"] == "Zoë B"
    enrol(http, "Zoe B", generated_face(1))
    assert people(http) == {"Zoë B": 4, "Zoe B": 1}
    assert ok(http.get(path_of("ZOË B"))) == {"name": "Zoë B", "samples": 4}
    face = encoded(generated_face(0, 9))
    assert ok(http.post("/verify", params={"subject": "zoë b"}, content=face))["subject"] == "Zoë B"
    blank = http.post("/enroll", params={"subject": "\u200b"}, content=face)
    assert refusal(blank) == (422, "invalid_name")
    assert refusal(http.patch(path_of("zoe b"), json={"name": "zoë b"})) == (409, "subject_exists")
    assert ok(http.patch(path_of("zoe b"), json={"name": "ZOE B"}))["name"] == "ZOE B"
    ok(http.delete(path_of("zoë b")))
    assert people(http) == {"ZOE B": 1}


def test_the_same_pixels_are_stored_once(new_gallery):
    http, face = new_gallery("crop"), generated_face(0)
    first, second = enrol(http, "ada", face, encoded(face, "BMP"))["samples"]
    assert (first["created"], second["created"], first["id"]) == (True, False, second["id"])
    assert first["sha256"] == hashlib.sha256(encoded(face)).hexdigest()
    revision = gallery_state(http)["revision"]
    enrol(http, "ada", face)
    assert (people(http), gallery_state(http)["revision"]) == ({"ada": 1}, revision)
    stored = Image.open(io.BytesIO(http.get(f"/samples/{first['id']}/image").content))
    np.testing.assert_array_equal(stored, face)


def test_a_new_name_is_used_at_once_by_every_model(crops):
    old = train(crops, "nn")
    train(crops, "nn")
    for name, new_name in [("person-0", "spare"), ("person-1", "person-0"), ("spare", "person-1")]:
        ok(crops.patch(path_of(name), json={"name": new_name}))
    assert ranked(crops, generated_face(1, 9))[0] == "person-0"
    ok(crops.post(f"/models/{old['model']}/activate"))
    assert ranked(crops, generated_face(0, 9))[0] == "person-1"


def test_merged_people_answer_to_one_name(crops):
    train(crops)
    merged = ok(crops.patch("/subjects/person-0", json={"name": "person-1", "merge": True}))
    assert merged == {"name": "person-1", "samples": 6}
    for person in (0, 1):
        names = ranked(crops, generated_face(person, 9))
        assert (names[0], len(names)) == ("person-1", 3)
    assert (gallery_state(crops)["people"], gallery_state(crops)["samples"]) == (3, 12)


def test_lists_come_in_pages(crops):
    assert list(people(crops, offset=1, limit=2)) == ["person-1", "person-2"]
    everything = ok(crops.get("/samples"))["samples"]
    page = ok(crops.get("/samples", params={"offset": 10, "limit": 5}))
    assert page == {"samples": everything[10:], "total": 12}


def test_a_gallery_cannot_reach_anothers_samples(crops, new_gallery):
    sample = ok(crops.get("/samples"))["samples"][0]
    other = new_gallery("crop")
    assert refusal(other.delete(f"/samples/{sample['id']}")) == (404, "unknown_sample")
    assert enrol(other, "someone-else", generated_face(0))["samples"][0]["created"]


def test_a_bulk_enrolment_leaves_little_for_the_next_identification(
    tmp_path, no_weights, monkeypatch
):
    service = open_service(settings_for(tmp_path, no_weights))  # with nothing in the background
    catalogue.put_gallery(service.live, "bulk", "vector")
    service.live.current("bulk")
    for person, vectors in enumerate(np.random.default_rng(0).normal(size=(50, 10, 8)).tolist()):
        enrol_directly(service, "bulk", str(person), vectors)

    rebuilt, updated = [], Model.updated
    monkeypatch.setattr(
        Model,
        "updated",
        lambda model, changes, views: rebuilt.extend(changes) or updated(model, changes, views),
    )
    assert len(service.live.current("bulk").model.subjects) == 50
    assert 0 < len(rebuilt) <= 6
    service.database.close()


def test_each_of_many_callers_sees_their_own_enrolment(crops):
    def enrol_and_identify(person):
        enrol(crops, f"person-{person}", generated_face(person))
        return identify(crops, generated_face(person))["candidates"][0]["subject"]

    with ThreadPoolExecutor(6) as callers:
        named = list(callers.map(enrol_and_identify, range(10, 34)))
    assert named == [f"person-{person}" for person in range(10, 34)]
    assert gallery_state(crops)["people"] == 28

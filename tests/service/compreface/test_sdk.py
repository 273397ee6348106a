"""Through CompreFace's own Python SDK, which is also how Viseron calls."""

import numpy as np
import pytest

from tests.support.faces import encoded

compreface = pytest.importorskip("compreface", reason="`make dev` installs CompreFace's SDK")
VISERON_OPTIONS = {"limit": 0, "det_prob_threshold": 0.8, "prediction_count": 1, "status": False}


@pytest.fixture
def recognition(server):
    domain, _, port = server.url.rpartition(":")
    return compreface.CompreFace(domain, port, VISERON_OPTIONS).init_face_recognition("any key")


@pytest.fixture
def faces(recognition):
    return recognition.get_face_collection()


def test_viserons_training_and_recognition(recognition, faces, photo):
    for _ in range(2):  # It enrols everyone afresh at each start.
        for name, person in {"Ada L": 1, "bob": 5}.items():
            assert "deleted" in faces.delete_all(name)
            for shot in (1, 3, 7):
                assert "message" not in faces.add(photo(person, shot=shot), name)

    known, stranger = recognition.recognize(photo(1, 21, scale=[2, 1.4]))["result"]

    assert known["subjects"][0]["subject"] == "Ada L"
    assert known["subjects"][0]["similarity"] >= 0.6
    assert stranger["subjects"][0]["similarity"] < 0.4
    assert known["box"]["x_max"] < stranger["box"]["x_min"]
    assert faces.list()["total_elements"] == 6


def test_an_empty_gallery_still_gives_viseron_a_first_subject(recognition, photo):
    (result,) = recognition.recognize(photo(1))["result"]
    assert result["subjects"][0]["similarity"] == 0


def test_limit_and_prediction_count(recognition, faces, photo):
    for person in (1, 5, 21):
        faces.add(photo(person), f"s{person}")
    options = {"limit": 1, "prediction_count": 2}
    (largest,) = recognition.recognize(photo(1, 5, scale=[1.4, 2]), options)["result"]
    first, second = largest["subjects"]
    assert first["subject"] == "s5"
    assert first["similarity"] > second["similarity"]


def test_examples_are_verified_and_deleted(faces, photo):
    added = faces.add(photo(1), "ada")
    assert faces.verify(photo(1), added["image_id"])["result"][0]["similarity"] >= 0.6
    assert faces.verify(photo(21), added["image_id"])["result"][0]["similarity"] < 0.4
    assert faces.delete(added["image_id"]) == added
    assert faces.delete(added["image_id"])["code"] == 44


def test_subjects_exist_before_their_examples_and_merge_on_a_collision(recognition, faces, photo):
    subjects = recognition.get_subjects()
    assert subjects.add("ada") == {"subject": "ada"}
    assert subjects.add("ada")["code"] == 43
    assert recognition.recognize(photo(1))["result"][0]["subjects"][0]["similarity"] == 0
    faces.add(photo(1), "lovelace")
    subjects.add("bob")

    assert subjects.update("lovelace", "ada") == {"updated": True}
    assert subjects.list() == {"subjects": ["ada", "bob"]}
    assert recognition.recognize(photo(1))["result"][0]["subjects"][0]["subject"] == "ada"
    assert subjects.delete("bob") == {"subject": "bob"}
    assert subjects.delete("bob")["code"] == 42
    assert subjects.delete_all() == {"deleted": 1}
    assert subjects.list() == {"subjects": []}


def test_refusals_have_comprefaces_codes(recognition, faces, photo):
    blank = encoded(np.full((200, 200), 128, np.uint8))
    assert recognition.recognize(blank)["code"] == 28
    assert recognition.recognize(b"junk")["code"] == 21
    assert faces.add(blank, "ada")["code"] == 28
    assert faces.add(photo(1, 5), "ada")["code"] == 31


def test_an_empty_name_does_not_delete_everyone(faces, photo):
    faces.add(photo(1), "ada")
    assert faces.delete_all("")["code"] == 33
    assert faces.list()["total_elements"] == 1

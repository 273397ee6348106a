import sys
from pathlib import Path

import numpy as np
import pytest

from patchface.errors import ArtifactError
from patchface.models import training
from patchface.models.artifact import save_model
from patchface_service.storage.files import move_durably
from tests.support.faces import generated_face, generated_gallery
from tests.support.service import (
    enrol,
    enrol_crops,
    eventually,
    files_holding,
    gallery_state,
    identify,
    in_process,
    ok,
    parts,
    ranked,
    refusal,
    train,
    wait_for_erasure,
)


@pytest.fixture(scope="module")
def offline_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("offline") / "mine.joblib"
    gallery = {f"offline-{name}": faces for name, faces in generated_gallery(3, 3).items()}
    save_model(training.train(gallery, "nn"), path)
    return path


def assert_serves_read_only(http):
    assert identify(http, generated_face(2, 9))["subject"] == "offline-person-2"
    assert ok(http.get("/subjects"))["total"] == 3
    (model,) = ok(http.get("/models"))["models"]
    assert (model["active"], model["imported"], gallery_state(http)["read_only"]) == (True,) * 3
    for response in [
        http.post("/enroll", data={"subject": "ada"}, files=parts(generated_face(8))),
        http.post("/train"),
        http.delete("/subjects/offline-person-2"),
    ]:
        assert refusal(response) == (409, "read_only_gallery")
    return model


def test_a_rollback_serves_todays_people(crops):
    first = train(crops, "nn")
    enrol(crops, "newcomer", generated_face(8))
    train(crops, "nn")
    assert ok(crops.post(f"/models/{first['model']}/activate"))["pinned"]
    answer = ok(crops.post("/identify", files=parts(generated_face(8, 1))))
    assert answer["model"] == first["model"]
    assert answer["faces"][0]["candidates"][0]["subject"] == "newcomer"
    assert refusal(crops.delete(f"/models/{first['model']}")) == (409, "model_active")
    train(crops, "nn")
    assert not gallery_state(crops)["pinned"]


def test_old_models_are_pruned_and_other_files_are_left_alone(crops, home):
    (home / "models" / f"{'0' * 32}.joblib").write_text("the user's own")
    made = [train(crops, "nn")["model"] for _ in range(7)]
    assert [model["id"] for model in ok(crops.get("/models"))["models"]] == made[:1:-1]
    eventually(lambda: not any((home / "models" / f"{id}.joblib").exists() for id in made[:2]))
    assert (home / "models" / f"{'0' * 32}.joblib").exists()


def test_the_report_points_at_a_mislabelled_sample_under_todays_names(crops):
    wrong = enrol(crops, "person-0", generated_face(1, 5))["samples"][0]
    model = train(crops, "nn")["model"]
    ok(crops.patch("/subjects/person-0", json={"name": "ada"}))
    suspects = ok(crops.get(f"/models/{model}"))["report"]["suspects"]
    assert ("ada", wrong["id"]) in [(each["subject"], each["sample"]) for each in suspects]
    ok(crops.patch(f"/samples/{wrong['id']}", json={"subject": "person-1"}))
    assert wrong["id"] not in crops.get(f"/models/{model}").text


def test_a_model_tells_the_parameters_that_were_asked_for_from_the_defaults(crops):
    model = ok(crops.get(f"/models/{train(crops, 'nn', {'fpir': 0.002})['model']}"))
    assert model["asked_params"] == {"fpir": 0.002} != model["params"]


def test_a_draft_serves_a_gallery_that_has_outgrown_its_method(new_gallery, monkeypatch):
    monkeypatch.setattr("patchface.baselines.nfl.MAX_LINES", 10)
    http, vectors = new_gallery("vector"), np.random.default_rng(0).normal(size=(12, 16)).tolist()
    ok(http.post("/enroll", json={"subject": "ada", "vectors": vectors[:3]}))
    train(http, "nfl")
    ok(http.post("/enroll", json={"subject": "bo", "vectors": vectors[3:]}))
    answer = ok(http.post("/identify", json={"vector": vectors[0]}))
    assert (answer["model"], answer["faces"][0]["candidates"][0]["subject"]) == ("draft", "ada")


def test_a_damaged_model_is_not_activated(crops, home):
    damaged, good = train(crops, "nn")["model"], train(crops, "nn")["model"]
    (home / "models" / f"{damaged}.joblib").write_bytes(b"junk")
    assert refusal(crops.post(f"/models/{damaged}/activate")) == (422, "model_unreadable")
    assert ok(crops.post("/identify", files=parts(generated_face(0))))["model"] == good


def test_an_imported_model_serves_until_it_is_erased(crops, new_gallery, offline_model, home):
    content = offline_model.read_bytes()
    assert refusal(crops.post("/models", content=content)) == (409, "gallery_not_empty")
    http = new_gallery("photo")
    for _ in range(2):
        ok(http.post("/models", content=content))
        model = assert_serves_read_only(http)
    ok(http.delete(f"/models/{model['id']}"))
    wait_for_erasure(http)
    assert files_holding(home, "offline-person") == []
    enrol(http, "ada", generated_face(8))


def test_a_model_file_stands_in_for_the_default_gallery(tmp_path, no_weights, offline_model):
    with in_process(tmp_path, no_weights) as http:
        enrol_crops(http, {"ada": [generated_face(8)]})
    with in_process(tmp_path, no_weights, model=offline_model) as http:
        assert_serves_read_only(http)
        assert refusal(http.delete("/galleries/default")) == (409, "read_only_gallery")
    with in_process(tmp_path, no_weights) as http:
        assert ranked(http, generated_face(8)) == ["ada"]
    with pytest.raises(ArtifactError), in_process(tmp_path, no_weights, model=__file__):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_import_moves_no_mapped_file(new_gallery, offline_model, monkeypatch):
    """Windows would refuse to."""
    mapped = []

    def move(source, target):
        mapped.append(str(source) in Path("/proc/self/maps").read_text())
        move_durably(source, target)

    monkeypatch.setattr("patchface_service.storage.artifacts.move_durably", move)
    ok(new_gallery("crop").post("/models", content=offline_model.read_bytes()))
    assert mapped == [False]

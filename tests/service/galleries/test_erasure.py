import random
import uuid

import numpy as np

from patchface.models.artifact import load_model
from patchface_service.galleries import subjects
from tests.support.faces import generated_face
from tests.support.service import (
    enrol,
    enrol_directly,
    eventually,
    files_holding,
    gallery_state,
    ok,
    parts,
    ranked,
    refusal,
    train,
    wait_for_erasure,
)


def enrol_secret(http, person):
    """A person, and the byte strings that would betray them."""
    name = f"secret-{uuid.uuid4().hex}"
    samples = enrol(http, name, *(generated_face(person, shot) for shot in range(3)))["samples"]
    images = [http.get(f"/samples/{sample['id']}/image").content for sample in samples]
    pieces = [image[start : start + 24] for image in images for start in range(100, 2000, 300)]
    return name, [name, *pieces, *(sample["sha256"] for sample in samples)]


def model_ids(http):
    return [model["id"] for model in ok(http.get("/models"))["models"]]


def test_nothing_of_an_erased_person_stays_on_the_disk(crops, home):
    before_them = train(crops, "nn")["model"]
    name, traces = enrol_secret(crops, 50)
    pinned = train(crops, "nn", {"seed": 3})["model"]
    latest = train(crops)["model"]
    ok(crops.post(f"/models/{pinned}/activate"))
    assert len(files_holding(home, *traces)) >= 3

    ok(crops.delete(f"/subjects/{name}"))
    assert name not in ranked(crops, generated_face(50))
    wait_for_erasure(crops)

    assert files_holding(home, *traces) == []
    assert not [file for file in home.rglob("*.joblib") if file.stem in (pinned, latest)]
    rebuilt, oldest = ok(crops.get("/models"))["models"]
    assert (rebuilt["pinned"], rebuilt["method"], rebuilt["params"]["seed"]) == (True, "nn", 3)
    assert oldest["id"] == before_them
    ok(crops.post(f"/models/{before_them}/activate"))
    assert sorted(ranked(crops, generated_face(50))) == [f"person-{n}" for n in range(4)]


def test_the_rebuilt_model_is_the_one_that_never_saw_the_photo(crops, home):
    untouched = train(crops)["model"]
    sample = enrol(crops, "person-0", generated_face(51))["samples"][0]
    train(crops)
    ok(crops.delete(f"/samples/{sample['id']}"))
    wait_for_erasure(crops)

    rebuilt, expected = (load_model(home / "models" / f"{id}.joblib") for id in model_ids(crops))
    assert model_ids(crops)[1] == untouched
    probes = [generated_face(51), generated_face(0, 9)]
    np.testing.assert_allclose(rebuilt.score(probes).match, expected.score(probes).match, atol=1e-5)


def test_deleting_a_gallery_erases_it(crops, home):
    _, traces = enrol_secret(crops, 52)
    train(crops, "nn")
    ok(crops.delete(f"/galleries/{crops.params['gallery']}"))
    assert refusal(crops.post("/identify", files=parts(generated_face(52)))) == (
        404,
        "unknown_gallery",
    )
    eventually(lambda: not files_holding(home, *traces))


def test_erasing_the_last_person_leaves_an_empty_gallery(new_gallery, home):
    http = new_gallery("crop")
    _, traces = enrol_secret(http, 53)
    train(http, "nn")
    for sample in ok(http.get("/samples"))["samples"]:
        ok(http.delete(f"/samples/{sample['id']}"))
    assert refusal(http.post("/identify", files=parts(generated_face(53)))) == (
        409,
        "nothing_enrolled",
    )
    wait_for_erasure(http)
    assert (gallery_state(http)["people"], model_ids(http)) == (0, [])
    assert files_holding(home, *traces) == []


def test_the_default_gallery_is_emptied_but_stays(app_client):
    ok(app_client.put("/galleries/default", json={"input": "crop"}))
    enrol(app_client, "ada", generated_face(0))
    assert ranked(app_client, generated_face(0)) == ["ada"]
    ok(app_client.delete("/galleries/default"))
    enrol(app_client, "bo", generated_face(1))
    assert ranked(app_client, generated_face(0)) == ["bo"]


def test_rebalancing_the_database_leaves_no_stale_copy(new_gallery, home):
    http, chance = new_gallery("vector"), random.Random(0)
    service, gallery = http.app.state.service, http.params["gallery"]
    names = [chance.randbytes(chance.randrange(8, 40)).hex() for _ in range(400)]
    vectors = {name: np.float32([chance.random() for _ in range(8)]) for name in names}
    for name in names:
        enrol_directly(service, gallery, name, [vectors[name].tolist()])
    erased = chance.sample(names, 350)
    for name in erased:
        subjects.delete_subject(service.live, gallery, name)
    wait_for_erasure(http)
    assert files_holding(home, *erased, *(vectors[name].tobytes() for name in erased)) == []
    assert files_holding(home, *set(names) - set(erased))

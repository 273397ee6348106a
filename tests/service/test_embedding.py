"""PATCHFACE_EMBEDDING, with variants of SFace that have another length and offset."""

import shutil

import numpy as np
import pytest

from patchface.errors import PatchfaceError
from patchface_service.jobs import schedule
from patchface_service.server import serve, work
from tests.support.embeddings import sface_variant, wrong_shape
from tests.support.faces import orl_face, photo_of
from tests.support.jobs import ask, due, run
from tests.support.service import (
    enrol,
    eventually,
    gallery_state,
    in_process,
    ok,
    parts,
    refusal,
    settings_for,
)

PEOPLE = (1, 5, 7)
SMALL = {"face_size": 48, "dimensions": 16}


@pytest.fixture(scope="module")
def networks(weights, tmp_path_factory):
    """Both have SFace's length, so nothing but their ids keeps the three's vectors apart."""
    folder = tmp_path_factory.mktemp("networks")
    return [sface_variant(weights, folder / f"{n}.onnx", 128, offset=1, seed=n) for n in (1, 2)]


@pytest.fixture
def ask_who(orl):
    def ask_who(http):
        """The model that answers, and the ranking scores, which must put the right person first."""
        answer = ok(http.post("/identify", files=parts(photo_of(orl_face(orl, 5, 2)))))
        (face,) = answer["faces"]
        assert (face["candidates"][0]["subject"], face["embedding_weight"] > 0) == ("s5", True)
        return answer["model"], [each["score"] for each in face["candidates"]]

    return ask_who


def enrol_people(http, orl):
    for person in PEOPLE:
        enrol(http, f"s{person}", *(photo_of(orl_face(orl, person, n)) for n in (1, 3, 5)))


def test_galleries_retrain_when_the_embedding_changes_and_answer_meanwhile(
    tmp_path, weights, networks, orl, ask_who, monkeypatch
):
    monkeypatch.setattr(schedule, "FIRST_PAUSE_SECONDS", 0)
    home, own = tmp_path / "home", shutil.copy(networks[0], tmp_path / "own.onnx")
    with in_process(home, weights, run_jobs=False) as http:
        enrol_people(http, orl)
        with_sface = run(http, ask(http, "ensemble", **SMALL))["model"]
        before = ask_who(http)

    with in_process(home, weights, run_jobs=False, embedding=own) as http:
        assert ok(http.get("/health"))["embedding"] == "own.onnx"
        assert ask_who(http) == before
        job = run(http, due(http))
        assert (job["reason"], job["params"], due(http)) == ("weights", SMALL, None)
        assert ask_who(http)[0] == job["model"]

        shutil.copy(networks[1], tmp_path / "next").replace(own)  # the same name, while it serves
        eventually(lambda: gallery_state(http)["problem"])
        assert gallery_state(http)["problem"]["code"] == "embedding_changed"
        assert ask_who(http)[0] == "draft"
        newest = run(http, due(http))["model"]
        model, scores = ask_who(http)
        assert model == newest
        assert gallery_state(http)["problem"] is None
        assert refusal(http.post(f"/models/{job['model']}/activate")) == (503, "weights_missing")

        ok(http.post(f"/models/{with_sface}/activate"))
        assert (due(http), ask_who(http)) == (None, before)

    with in_process(tmp_path / "fresh", weights, run_jobs=False, embedding=own) as http:
        enrol_people(http, orl)
        run(http, ask(http, "ensemble", **SMALL))
        np.testing.assert_allclose(scores, ask_who(http)[1], atol=1e-4)


def test_the_training_process_uses_it_and_sface_returns_without_it(tmp_path, weights, orl, ask_who):
    own = sface_variant(weights, tmp_path / "own.onnx", length=512, offset=3)
    with in_process(tmp_path / "home", weights, embedding=own) as http:
        enrol_people(http, orl)
        model = ok(http.post("/train?wait=true", json={"params": SMALL}))["model"]
        assert ok(http.get(f"/models/{model}"))["embedding"] == "own.onnx"
        assert ask_who(http)[0] == model
    with in_process(tmp_path / "home", weights, auto_train=True) as http:
        newest = eventually(lambda: (id := ask_who(http)[0]) != "draft" and id)
        assert ok(http.get(f"/models/{newest}"))["embedding"] == "sface"


@pytest.mark.parametrize("start", [serve, work])
def test_a_file_that_will_not_do_is_refused_at_the_start(tmp_path, no_weights, start):
    (tmp_path / "junk.onnx").write_text("junk")
    for file in [wrong_shape(tmp_path / "wrong.onnx"), tmp_path / "junk.onnx", tmp_path / "typo"]:
        with pytest.raises(PatchfaceError, match=file.name):
            start(settings_for(tmp_path / "home", no_weights, embedding=file, port=0))

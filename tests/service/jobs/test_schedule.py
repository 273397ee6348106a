"""What is trained without being asked for."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from patchface.models.artifact import load_model
from patchface_service.jobs import schedule
from tests.support.faces import generated_face
from tests.support.jobs import ask, due, run
from tests.support.service import enrol, gallery_state, in_process, ok, parts


@pytest.fixture
def app_client(tmp_path, no_weights):
    with in_process(tmp_path, no_weights, run_jobs=False) as client:
        yield client


def explode():
    raise MemoryError


def test_automatic_training_waits_for_enough_change_and_repeats_the_last_request(crops):
    assert due(crops, auto_train=False) is due(crops, auto_train_delay=3600) is None
    superseded = due(crops)
    run(crops, ask(crops, seed=7))
    assert run(crops, superseded)["status"] == "cancelled"
    enrol(crops, "person-0", generated_face(0, 5))
    assert due(crops) is None
    enrol(crops, "person-0", generated_face(0, 6))
    job = run(crops, due(crops))
    assert (job["reason"], job["method"], job["params"]) == ("changes", "nn", {"seed": 7})
    assert (gallery_state(crops)["model"], due(crops)) == (job["model"], None)


def test_automatic_training_never_overrides_a_choice(crops):
    chosen = run(crops, ask(crops))["model"]
    enrol(crops, "ada", generated_face(8, 0), generated_face(8, 1))
    run(crops, due(crops), lambda: ok(crops.post(f"/models/{chosen}/activate")))
    assert (gallery_state(crops)["model"], due(crops)) == (chosen, None)
    ok(crops.post(f"/models/{chosen}/activate", params={"pin": False}))
    assert due(crops)["reason"] == "changes"


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_changes_outlive_a_training_that_makes_no_model(crops, ending):
    run(crops, ask(crops))
    enrol(crops, "ada", generated_face(8, 0), generated_face(8, 1))
    job = ask(crops, "lrc")
    spoil = explode if ending == "failed" else lambda: crops.post(f"/jobs/{job['id']}/cancel")
    assert run(crops, job, spoil)["status"] == ending
    assert (due(crops)["reason"], due(crops)["method"]) == ("changes", "nn")


def test_an_automatic_training_that_fails_is_tried_ever_more_rarely(crops, monkeypatch):
    def due_after(seconds):
        with monkeypatch.context() as patch:
            patch.setattr(schedule, "time", SimpleNamespace(time=lambda: time.time() + seconds))
            return due(crops)

    monkeypatch.setattr(schedule, "FIRST_PAUSE_SECONDS", 1000)
    job = due(crops)
    for pause in (1000, 2000, 4000):
        run(crops, job, explode)
        assert due_after(pause - 100) is None
        job = due_after(pause + 1)
    run(crops, job, explode)
    enrol(crops, "ada", generated_face(8))
    assert due(crops)["reason"] == "changes"


def test_automatic_training_follows_a_rollback(crops):
    wanted = run(crops, ask(crops, "nn", seed=7))["model"]
    run(crops, ask(crops, "lrc"))
    ok(crops.post(f"/models/{wanted}/activate", params={"pin": False}))
    enrol(crops, "ada", generated_face(8, 0), generated_face(8, 1))
    assert (due(crops)["method"], due(crops)["params"]) == ("nn", {"seed": 7})


def test_an_erasure_under_way_follows_a_rollback_too(crops):
    wanted = run(crops, ask(crops, "nn"))["model"]
    run(crops, ask(crops, "lrc"))
    ok(crops.delete("/subjects/person-1"))
    run(crops, due(crops), lambda: ok(crops.post(f"/models/{wanted}/activate")))
    rebuilt = run(crops, due(crops))
    assert (rebuilt["reason"], rebuilt["method"]) == ("erasure", "nn")
    assert gallery_state(crops)["model"] == rebuilt["model"]
    assert gallery_state(crops)["pinned"]


def test_an_outdated_model_answers_until_it_is_retrained_unless_it_is_pinned(crops, monkeypatch):
    def load_as_outdated(path, vision):
        return replace(load_model(path, vision), outdated=path.stem == old)

    old = run(crops, ask(crops, seed=7))["model"]
    run(crops, ask(crops))
    monkeypatch.setattr("patchface_service.galleries.loading.load_model", load_as_outdated)
    ok(crops.post(f"/models/{old}/activate"))
    crops.app.state.service.live.warm()
    assert due(crops) is None
    ok(crops.post(f"/models/{old}/activate", params={"pin": False}))
    assert due(crops, auto_train=False) is None
    assert ok(crops.post("/identify", files=parts(generated_face(0))))["model"] == old
    job = run(crops, due(crops))
    assert (job["reason"], job["params"]) == ("upgrade", {"seed": 7})
    assert (gallery_state(crops)["model"], due(crops)) == (job["model"], None)


def test_after_a_job_for_erasure_the_next_waits_in_proportion(crops, monkeypatch):
    run(crops, ask(crops))
    ok(crops.delete("/subjects/person-1"))
    run(crops, due(crops, erasure_rest=1000), lambda: time.sleep(0.1))
    ok(crops.delete("/subjects/person-2"))
    assert due(crops, erasure_rest=1000) is None
    later = time.time() + schedule.LONGEST_REST_SECONDS
    monkeypatch.setattr(schedule, "time", SimpleNamespace(time=lambda: later))
    assert due(crops, erasure_rest=1000)["reason"] == "erasure"

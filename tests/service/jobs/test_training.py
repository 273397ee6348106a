"""Jobs are run by hand here, so that a test can act at an exact moment of the training."""

import numpy as np
import pytest
from sqlalchemy import update

from patchface.errors import InputError
from patchface_service.jobs import lifecycle, training
from patchface_service.storage.tables import SampleRow
from tests.support.faces import generated_face
from tests.support.jobs import ask, clean, due, run
from tests.support.service import (
    enrol,
    files_holding,
    gallery_state,
    in_process,
    ok,
    parts,
    ranked,
    refusal,
)


@pytest.fixture
def app_client(tmp_path, no_weights):
    with in_process(tmp_path, no_weights, run_jobs=False) as client:
        yield client


def test_an_erasure_during_training_starts_it_over(crops, tmp_path):
    job = run(crops, ask(crops), lambda: ok(crops.delete("/subjects/person-1")))
    assert ok(crops.get(f"/models/{job['model']}"))["report"]["people"] == 3
    clean(crops)
    assert files_holding(tmp_path, "person-1") == []


def test_a_long_job_publishes_masked_and_is_then_replaced(crops, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "RESTART_SECONDS", 0)
    job = run(crops, ask(crops), lambda: ok(crops.delete("/subjects/person-1")))
    assert "person-1" not in ranked(crops, generated_face(1))
    assert refusal(crops.get(f"/models/{job['model']}/file")) == (409, "model_being_erased")
    clean(crops)
    assert gallery_state(crops)["erasing"]

    erasure = due(crops, auto_train=False)
    assert refusal(crops.post(f"/jobs/{erasure['id']}/cancel")) == (409, "job_is_erasure")
    run(crops, erasure)
    clean(crops)
    assert (files_holding(tmp_path, "person-1"), gallery_state(crops)["erasing"]) == ([], False)


def test_erasure_completes_even_if_retraining_fails(crops, tmp_path):
    def explode():
        raise MemoryError

    run(crops, ask(crops))
    ok(crops.delete("/subjects/person-1"))
    assert run(crops, due(crops), explode)["error"]["code"] == "out_of_memory"
    clean(crops)
    assert files_holding(tmp_path, "person-1") == []
    assert ranked(crops, generated_face(2, 9))[0] == "person-2"


def test_an_enrolment_during_training_survives_the_swap(crops):
    job = run(crops, ask(crops), lambda: enrol(crops, "newcomer", generated_face(8)))
    assert gallery_state(crops)["model"] == job["model"]
    assert ranked(crops, generated_face(8, 1))[0] == "newcomer"


def test_a_cancelled_job_publishes_nothing(crops, tmp_path):
    job = ask(crops)
    ended = run(crops, job, lambda: ok(crops.post(f"/jobs/{job['id']}/cancel")))
    assert (ended["status"], gallery_state(crops)["model"]) == ("cancelled", None)
    assert list(tmp_path.rglob("*.joblib")) == []


def test_a_failed_job_gives_its_cause_and_keeps_the_active_model(crops):
    def refuse():
        raise InputError("too_few", "Enrol more.")

    good = run(crops, ask(crops))
    failed = run(crops, ask(crops), refuse)
    assert failed["error"] == {"code": "too_few", "detail": "Enrol more."}
    assert (failed["status"], gallery_state(crops)["model"]) == ("failed", good["model"])
    assert refusal(crops.post(f"/jobs/{failed['id']}/cancel")) == (409, "job_finished")


def test_only_the_latest_attempt_publishes(crops, tmp_path):
    job, later = ask(crops), {}
    ended = run(crops, job, lambda: later.update(run(crops, job)))
    assert ended == later
    assert [file.stem for file in tmp_path.rglob("*.joblib")] == [later["model"]]


def test_an_emptied_gallery_has_no_model_to_activate(new_gallery, tmp_path):
    http = new_gallery("crop")
    enrol(http, "the-only-one", generated_face(0))
    model = run(http, ask(http))["model"]
    ok(http.delete("/subjects/the-only-one"))
    assert refusal(http.post(f"/models/{model}/activate")) == (404, "unknown_model")
    clean(http)
    assert (files_holding(tmp_path, "the-only-one"), gallery_state(http)["erasing"]) == ([], False)


def test_the_same_training_asked_for_twice_is_one_job(crops):
    first, while_running = ask(crops, seed=1), {}
    assert ask(crops, seed=1) == first
    run(crops, first, lambda: while_running.update(ask(crops, seed=1)))
    other, again = ask(crops, seed=2), ask(crops, seed=1)
    assert len({job["id"] for job in (first, while_running, other, again)}) == 4


def test_a_repeated_request_outranks_an_activation_between_the_two(crops):
    old, job = run(crops, ask(crops))["model"], ask(crops)
    ok(crops.post(f"/models/{old}/activate"))
    assert ask(crops)["id"] == job["id"]
    assert run(crops, job)["model"] == gallery_state(crops)["model"]


def test_old_finished_jobs_are_pruned(crops, monkeypatch):
    monkeypatch.setattr(lifecycle, "KEPT_JOBS", 2)
    waiting = ask(crops, seed=1)["id"]
    ended = [run(crops, ask(crops))["id"] for _ in range(4)]
    assert [job["id"] for job in ok(crops.get("/jobs"))["jobs"]] == [*ended[:0:-1], waiting]


@pytest.mark.parametrize("input", ["crop", "vector"])
def test_a_damaged_stored_sample_is_named_and_left_out(new_gallery, input):
    def send(route, person, shot, **query):
        if input == "crop":
            return ok(http.post(route, params=query, files=parts(generated_face(person, shot))))
        vector = np.eye(8)[person] + np.random.default_rng(shot).normal(0, 0.05, 8)
        return ok(http.post(route, params=query, json={"vector": vector.tolist()}))

    http = new_gallery(input)
    ids = [
        send("/enroll", person, shot, subject=f"person-{person}")["samples"][0]["id"]
        for person, shot in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)]
    ]
    damaged = [ids[0], ids[4]]
    with http.app.state.service.database.write() as session:
        session.execute(update(SampleRow).where(SampleRow.id.in_(damaged)).values(data=b"junk" * 8))

    job = run(http, ask(http))
    assert [sum(id in warning for warning in job["warnings"]) for id in ids] == [1, 0, 0, 0, 1]
    assert ok(http.get(f"/models/{job['model']}"))["report"]["samples"] == 3
    send("/enroll", 0, 2, subject="person-0")
    assert send("/identify", 0, 9)["faces"][0]["candidates"][0]["subject"] == "person-0"
    ok(http.delete(f"/samples/{damaged[0]}"))


def test_each_of_a_stream_of_deletions_leaves_the_disk_while_the_stream_lasts(crops, tmp_path):
    run(crops, ask(crops))
    ok(crops.delete("/subjects/person-1"))
    run(crops, due(crops), lambda: ok(crops.delete("/subjects/person-2")))
    clean(crops)
    assert (files_holding(tmp_path, "person-1"), gallery_state(crops)["erasing"]) == ([], True)

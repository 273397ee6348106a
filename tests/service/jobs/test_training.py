"""Jobs are run by hand here, so that a test can act at an exact moment of the training."""

import pytest

from patchface.errors import InputError
from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.jobs import training
from patchface_service.jobs.schedule import schedule
from tests.support.faces import generated_face
from tests.support.service import (
    enrol,
    files_holding,
    gallery_state,
    in_process,
    ok,
    ranked,
    refusal,
)


@pytest.fixture
def app_client(tmp_path, no_weights):
    with in_process(tmp_path, no_weights, run_jobs=False) as client:
        yield client


def ask(http, **params):
    return ok(http.post("/train", json={"method": "nn", "params": params}))


def run(http, job, meanwhile=lambda: None):
    """`meanwhile` happens once, after the samples have been read."""
    service, real_train, pending = http.app.state.service, training.train, [meanwhile]

    def interrupted_train(*arguments, **options):
        if pending:
            pending.pop()()
        return real_train(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "train", interrupted_train)
        attempt = training.Attempt(service.settings, service.database, service.artifacts, job["id"])
        attempt.run("test", service.weights.vision)
    return ok(http.get(f"/jobs/{job['id']}"))


def due(http, **settings):
    """The job that starts by itself, if any."""
    service = http.app.state.service
    settings = {"auto_train": True, "auto_train_delay": 0} | settings
    schedule(service.database, service.settings.model_copy(update=settings), have_weights=False)
    return next((job for job in ok(http.get("/jobs"))["jobs"] if job["status"] == "queued"), None)


def clean(http):
    service = http.app.state.service
    for _ in range(3):
        Cleaner(service.database, service.artifacts).clean()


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


def test_a_job_that_dies_in_every_attempt_ends_as_failed(crops):
    def die():
        raise SystemExit

    job = ask(crops)
    for _ in range(training.MOST_ATTEMPTS):
        with pytest.raises(SystemExit):
            run(crops, job, die)
    assert run(crops, job)["error"]["code"] == "job_crashed"

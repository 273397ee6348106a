"""A real server and training process, with DBOS between them."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from patchface.errors import InputError
from patchface_service.jobs.queue import MOST_CRASHES
from patchface_service.server import serve, work
from tests.support.faces import generated_gallery
from tests.support.faults import Faults
from tests.support.jobs import ask
from tests.support.service import (
    ServerProcess,
    enrol_crops,
    eventually,
    files_holding,
    gallery_state,
    ok,
    settings_for,
    train,
    wait_for_erasure,
    wait_for_job,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def faults(tmp_path):
    return Faults(tmp_path / "faults")


@pytest.fixture
def server(tmp_path, no_weights, faults):
    with ServerProcess(tmp_path / "home", no_weights, env=faults.env) as process:
        enrol_crops(process.http, generated_gallery(people=4, shots=2))
        yield process


def in_queue(server, statement):
    with closing(sqlite3.connect(server.home / "data" / "queue.db", timeout=30)) as queue, queue:
        return queue.execute(statement).fetchall()


def test_a_second_server_or_worker_on_a_home_is_refused(server, no_weights):
    for start in (serve, work):
        with pytest.raises(InputError, match=f"{server.home}.* process {server.process.pid}"):
            start(settings_for(server.home, no_weights, port=0))
    assert train(server.http, "nn")["status"] == "succeeded"


def test_an_unforeseen_error_anywhere_ends_the_job_but_not_the_erasure(server, faults):
    for person, places in enumerate([["start"], ["publish"], ["train", "fail"]]):
        train(server.http, "nn")
        for place in places:
            faults.arm(place, "raise")
        ok(server.http.delete(f"/subjects/person-{person}"))
        wait_for_erasure(server.http)
        job = ok(server.http.get("/jobs"))["jobs"][0]
        assert (job["reason"], job["error"]["code"]) == ("erasure", "training_failed")
        assert files_holding(server.home, f"person-{person}", "unforeseen secret") == []
    assert "RuntimeError" in server.log.read_text()
    assert "unforeseen secret" not in server.log.read_text()
    eventually(lambda: in_queue(server, "SELECT * FROM workflow_status") == [])


def test_a_job_that_dies_in_every_attempt_ends_as_failed(server, faults):
    faults.arm("publish", "always-die")
    assert wait_for_job(server.http, ask(server.http))["error"]["code"] == "job_crashed"
    assert len((faults.folder / "deaths").read_text()) == MOST_CRASHES
    eventually(lambda: not list(server.home.rglob("*.joblib")))


def test_an_orderly_stop_is_not_counted_as_a_crash(server, faults):
    with faults.holding("train"):
        job = ask(server.http)
        faults.await_arrival("train")
        (trainer,) = server.children()
        # Windows hangs a library that inspects standard input while a read of it is waiting.
        assert Path(f"/proc/{trainer}/fd/0").readlink() == Path(os.devnull)
        in_queue(server, f"UPDATE workflow_status SET recovery_attempts = {MOST_CRASHES}")
        server.stop()
    server.start()
    assert wait_for_job(server.http, job)["status"] == "succeeded"


def test_jobs_outlive_a_queue_that_has_ended_lost_or_damaged_them(server, faults):
    for spoil in [
        lambda: in_queue(server, "UPDATE workflow_status SET status = 'SUCCESS'"),
        lambda: in_queue(server, "DROP TABLE workflow_status"),
        lambda: (server.home / "data" / "queue.db").write_bytes(b"junk" * 2000),
    ]:
        with faults.holding("train"):
            job = ask(server.http)
            faults.await_arrival("train")
            server.stop()
        spoil()
        server.start()
        assert wait_for_job(server.http, job)["model"] == gallery_state(server.http)["model"]


def test_a_job_that_is_cancelled_in_the_queue_never_starts(server, faults):
    with faults.holding("train"):
        first = ask(server.http, seed=1)
        faults.await_arrival("train")
        second = ask(server.http, seed=2)
        eventually(lambda: len(in_queue(server, "SELECT * FROM workflow_status")) == 2)
        ok(server.http.post(f"/jobs/{second['id']}/cancel"))
        left = "SELECT workflow_uuid FROM workflow_status"
        eventually(lambda: in_queue(server, left) == [(first["id"],)])
    assert wait_for_job(server.http, first)["status"] == "succeeded"

"""The real process, killed and starved."""

import os
import resource
import signal
import socket
import stat
import sys
from pathlib import Path

import pytest

from patchface.errors import InputError
from patchface_service.server import serve
from tests.support.faces import generated_face, generated_gallery
from tests.support.service import (
    ServerProcess,
    enrol,
    enrol_crops,
    eventually,
    files_holding,
    gallery_state,
    ok,
    parts,
    ranked,
    refusal,
    settings_for,
    train,
    wait_for_erasure,
    wait_for_job,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def server(tmp_path, no_weights):
    with ServerProcess(tmp_path / "a home?", no_weights) as process:
        enrol_crops(process.http, generated_gallery(people=30, shots=5))
        yield process


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_kill_loses_neither_enrolments_nor_the_job_nor_an_erasure(server):
    http = server.http
    job = ok(http.post("/train"))
    assert wait_for_job(http, job, ["running", "succeeded"])["status"] == "running"
    (trainer,) = server.children()
    server.kill()
    eventually(lambda: not is_alive(trainer), seconds=10)

    server.start()
    assert gallery_state(http)["samples"] == 150
    assert wait_for_job(http, job)["status"] == "succeeded"
    ok(http.delete("/subjects/person-7"))
    server.kill()

    server.start()
    assert "person-7" not in ranked(http, generated_face(7))
    wait_for_erasure(http)
    eventually(lambda: not files_holding(server.home.parent, "person-7"))
    assert len(list(server.home.rglob("*.joblib"))) == 1
    for path in server.home.rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_job_that_keeps_crashing_fails(server):
    job = ok(server.http.post("/train"))

    def crash_until_it_ends():
        for trainer in server.children():
            os.kill(trainer, signal.SIGKILL)
        return ok(server.http.get(f"/jobs/{job['id']}"))["error"]

    assert eventually(crash_until_it_ends)["code"] == "job_crashed"
    assert ranked(server.http, generated_face(3, 9))[0] == "person-3"


def test_a_full_disk_is_named_and_nothing_is_lost(server):
    def leave_room_for(size):
        for pid in [server.process.pid, *server.children()]:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    http, newcomer = server.http, {"data": {"subject": "ada"}, "files": parts(generated_face(40))}
    leave_room_for(1)
    assert refusal(http.post("/enroll", **newcomer)) == (507, "disk_full")
    assert len(ranked(http, generated_face(3, 9))) == 30

    leave_room_for(4 * 2**20)  # enough for the database, but not for a model
    ok(http.post("/enroll", **newcomer))
    assert refusal(http.post("/train?wait=true")) == (507, "disk_full")
    assert [file for file in (server.home / "models").rglob("*") if file.is_file()] == []

    leave_room_for(resource.RLIM_INFINITY)
    train(http, "nn")
    assert ranked(http, generated_face(40, 1))[0] == "ada"


def test_a_replica_and_a_worker_share_one_gallery(tmp_path, no_weights):
    home, remote = tmp_path / "home", {"artifact_url": (tmp_path / "bucket").as_uri()}
    automatic = {"auto_train": True, "auto_train_delay": 0.5}
    with (
        ServerProcess(home, no_weights, command="work", **remote, **automatic),
        ServerProcess(home, no_weights, run_jobs=False, **remote) as writer,
        ServerProcess(home, no_weights, run_jobs=False, **remote) as reader,
    ):
        enrol_crops(writer.http, generated_gallery(people=3, shots=3))
        eventually(lambda: gallery_state(writer.http)["model"])
        enrol(writer.http, "ada", generated_face(8))
        eventually(lambda: "ada" in ranked(reader.http, generated_face(8)))
        assert {"bucket", ".cache"} <= {
            Path(file).parent.name for file in files_holding(tmp_path, "person-1")
        }
        ok(writer.http.delete("/subjects/person-1"))
        eventually(lambda: "person-1" not in ranked(reader.http, generated_face(1)))
        eventually(lambda: not files_holding(tmp_path, "person-1"))
        assert writer.children() == reader.children() == []


def test_a_port_in_use_is_explained(tmp_path, no_weights):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        serve(settings_for(tmp_path, no_weights, port=taken.getsockname()[1]))

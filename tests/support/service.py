"""The service for tests: in this process, or as a real one on loopback."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import httpx
from fastapi.testclient import TestClient

from patchface_service.galleries import enrolment
from patchface_service.galleries.uploads import Upload
from patchface_service.server.app import create_app
from patchface_service.settings import Settings
from tests.support.faces import encoded

# Nothing happens unasked, and a busy machine does not starve the training process.
QUIET = {"auto_train": False, "training_niceness": 0}
SERVE = "from patchface_service import server, settings; server.{}(settings.Settings())"


def settings_for(home, weights, **settings):
    return Settings(home=home, weights=weights, **QUIET | settings)


@contextmanager
def in_process(home, weights, **settings):
    """An HTTP client of the app. Its service is `client.app.state.service`."""
    app = create_app(settings_for(home, weights, **settings))
    with TestClient(app, base_url="http://127.0.0.1", client=("127.0.0.1", 50000)) as client:
        yield client


class ServerProcess:
    """`serve`, or with command="work" a worker. It can be killed and started again."""

    def __init__(self, home, weights, *, command="serve", env=None, **settings):
        self.home, self._command = Path(home), command
        self.log = self.home.with_name(f"{self.home.name}.log")
        port = settings.pop("port", None) or free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        values = {"home": home, "weights": weights, "port": port} | QUIET | settings
        self._env = os.environ | (env or {})
        self._env |= {f"PATCHFACE_{k.upper()}": str(v) for k, v in values.items() if v is not None}

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", SERVE.format(self._command)],
                env=self._env,
                stdout=log,
                stderr=log,
            )
        if self._command == "serve":
            try:
                eventually(self._is_ready, seconds=90)
            except BaseException:
                self.kill()
                raise
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def children(self):
        """The process ids of its training process, if that is running. Linux only."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for file in lists for pid in file.read_text().split()]

    def printed_keys(self):
        return re.findall(r"pf_[0-9a-f]{48}", self.log.read_text())

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        self.http.close()

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/ready").status_code == 200
        except httpx.TransportError:
            return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return value


def parts(*images):
    """Multipart files, from arrays or the bytes of files."""
    files = (image if isinstance(image, bytes) else encoded(image) for image in images)
    return [("image", (f"{number}.png", file)) for number, file in enumerate(files)]


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refusal(response):
    """The status and code of a problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


def path_of(subject):
    return "/subjects/" + quote(subject, safe="").replace(".", "%2E")


def gallery_state(http):
    return ok(http.get(f"/galleries/{http.params.get('gallery', 'default')}"))


def wait_for_erasure(http):
    eventually(lambda: not gallery_state(http)["erasing"])


def wait_for_job(http, job, statuses=("succeeded", "failed", "cancelled")):
    def reached():
        state = ok(http.get(f"/jobs/{job['id']}"))
        return state["status"] in statuses and state

    return eventually(reached, seconds=120)


def ranked(http, image):
    """Everybody who is a candidate, best first."""
    return [each["subject"] for each in identify(http, image, top_k=1000)["candidates"]]


def enrol_crops(http, gallery):
    """Make `default` a crop gallery of these people."""
    ok(http.put("/galleries/default", json={"input": "crop"}))
    for name, faces in gallery.items():
        enrol(http, name, *faces)


def enrol(http, subject, *images, **query):
    return ok(http.post("/enroll", params=query, data={"subject": subject}, files=parts(*images)))


def enrol_directly(service, gallery, subject, vectors):
    """Without HTTP, for tests that enrol hundreds."""
    uploads = [Upload(vector) for vector in vectors]
    parts = service.live, service.weights.vision, service.limits
    return enrolment.store(service.live, enrolment.prepare(*parts, gallery, subject, uploads))


def identify(http, image, **query):
    """The largest face."""
    return ok(http.post("/identify", params=query, files=parts(image)))["faces"][0]


def train(http, method=None, params=None, **query):
    body = {"method": method, "params": params}
    return ok(http.post("/train", params={"wait": True, **query}, json=body))


def files_holding(folder, *needles):
    """The files under a folder that hold any of these texts or bytes."""
    needles = [needle.encode() if isinstance(needle, str) else needle for needle in needles]
    # Read by another process: closing a database's file here would drop SQLite's locks on it.
    found = subprocess.run(
        [sys.executable, "-S", "-c", _SEARCH, str(folder), *(needle.hex() for needle in needles)],
        capture_output=True,
        text=True,
        check=True,
    )
    return found.stdout.splitlines()


_SEARCH = """
import contextlib, pathlib, sys
for file in pathlib.Path(sys.argv[1]).rglob("*"):
    with contextlib.suppress(FileNotFoundError, IsADirectoryError):
        content = file.read_bytes()
        if any(bytes.fromhex(needle) in content for needle in sys.argv[2:]):
            print(file)
"""

import hashlib
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from patchface.errors import MissingWeightsError
from patchface.vision import Vision, weights
from patchface.vision.weights import SFACE, YUNET, pull_weights

CONTENT = b"stands in for a network"
FILE = replace(YUNET, sha256=hashlib.sha256(CONTENT).hexdigest())


class StandInHub(BaseHTTPRequestHandler):
    """Redirects to its storage, as the real hub does, and then misbehaves as told."""

    def do_GET(self):
        fault = self.server.fault
        self.server.requests += 1
        if fault == "silent":
            time.sleep(0.5)
        elif self.path == f"/{FILE.repository}/resolve/main/{FILE.name}" and fault != "refuses":
            self.send_response(302)
            self.send_header("Location", "/storage")
            self.end_headers()
        elif self.path == "/storage":
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write({"wrong": CONTENT.upper(), "cut": CONTENT[:5]}.get(fault, CONTENT))
        else:
            self.send_error(403)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.fault, server.requests = None, 0
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setattr(weights, "WEIGHT_FILES", (FILE,))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_file_is_downloaded_once_and_again_when_damaged(hub, tmp_path):
    folder = tmp_path / "new" / "weights"
    pull_weights(folder)
    pull_weights(folder)
    assert (FILE.read(folder), hub.requests) == (CONTENT, 2)
    (folder / FILE.name).write_bytes(b"rot")
    pull_weights(folder)
    assert [path.read_bytes() for path in folder.iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("refuses", "403"), ("wrong", "SHA-256"), ("cut", "reached"), ("silent", "timed out")],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(
    hub, tmp_path, monkeypatch, fault, cause
):
    hub.fault = fault
    if fault == "silent":
        monkeypatch.setattr(weights, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(MissingWeightsError, match=cause):
        pull_weights(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_offline_mode_asks_nobody(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(MissingWeightsError, match="HF_HUB_OFFLINE"):
        pull_weights(tmp_path)
    assert hub.requests == 0


def test_a_wrong_file_in_a_named_folder_is_an_error_that_names_it(tmp_path):
    for file in (YUNET, SFACE):
        (tmp_path / file.name).write_bytes(CONTENT)
    with pytest.raises(MissingWeightsError, match=f"{YUNET.name} is damaged"):
        Vision(tmp_path).warm()


def test_without_weights_vision_says_so_and_refuses_what_needs_them(haar_vision):
    assert (haar_vision.detector_name, haar_vision.embedding_name) == ("haar", None)
    assert "patchface weights pull" in haar_vision.notice
    for built_with in [("yunet", None), (None, "sface")]:
        with pytest.raises(MissingWeightsError, match="PATCHFACE_WEIGHTS"):
            haar_vision.as_built(*built_with)
    with pytest.raises(MissingWeightsError):
        haar_vision.embed(np.zeros((1, 112, 112, 3), np.uint8))


def test_a_model_built_without_weights_keeps_its_detector_once_they_arrive(vision):
    older = vision.as_built("haar", None)
    assert (older.detector_name, older.embedding_name) == ("haar", None)
    assert (vision.detector_name, vision.embedding_name, vision.notice) == ("yunet", "sface", None)

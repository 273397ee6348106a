"""Against a stand-in, since the real server cannot be told to be busy exactly twice."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from patchface.errors import InputError
from patchface_service.client import Client, ServerError, UnreachableError
from tests.support.service import free_port

BUSY = json.dumps({"title": "", "status": 503, "code": "overloaded", "detail": "Too busy."})
NO_FACES = json.dumps({"model": "draft", "faces": []})


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        status, retry_after, body = self.server.answers.pop(0)
        self.send_response(status)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def stand_in():
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.bodies, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr("patchface_service.client.connection.sleep", waits.append)
    return waits


def test_a_503_is_sent_again_after_the_time_asked_for(stand_in, waits):
    stand_in.answers = [(503, "2", BUSY), (503, None, BUSY), (503, "9999", BUSY)]
    stand_in.answers.append((200, None, NO_FACES))
    assert Client(stand_in.url).identify(b"the image").faces == []
    assert waits == [2, 0.5, 30]
    assert all(b"the image" in body for body in stand_in.bodies)


def test_retries_end_with_the_servers_cause(stand_in, waits, tmp_path):
    stand_in.answers = [(503, "1", BUSY)] * 3
    (tmp_path / "model").write_bytes(b"the model")
    with pytest.raises(ServerError, match="Too busy"):
        Client(stand_in.url, retries=2).import_model(tmp_path / "model")
    assert stand_in.bodies == [b"the model"] * 3


@pytest.mark.parametrize("status", [200, 302, 502])
def test_another_servers_answer_is_a_clear_error_and_is_not_retried(stand_in, waits, status):
    stand_in.answers = [(status, "1", "<html>")]
    with pytest.raises(ServerError, match="Check the URL"):
        Client(stand_in.url).identify(b"image")
    assert waits == []


def test_an_unreachable_server_is_named_without_its_password():
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(UnreachableError, match=f"http://{address}"):
        Client(f"http://me:secret@{address}").health()


@pytest.mark.parametrize("url", ["", "http://", "ftp://localhost", "localhost:99999", "http://a:b"])
def test_a_malformed_url_is_refused_before_anything_is_sent(url):
    with pytest.raises(InputError, match="must look like"):
        Client(url)

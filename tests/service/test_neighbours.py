"""What proxies and orchestrators do to the service."""

import socket
import time

import pytest

from patchface.errors import InputError
from patchface_service.client import Client
from patchface_service.settings import Settings
from tests.support.service import ServerProcess


def test_a_kubernetes_service_link_is_not_taken_for_the_port(monkeypatch):
    monkeypatch.setenv("PATCHFACE_PORT", "tcp://127.0.0.1:80")
    assert (Settings().port, Settings(port=9000).port) == (8000, 9000)


def test_an_idle_connection_outlasts_uvicorns_five_seconds(tmp_path, no_weights):
    with (
        ServerProcess(tmp_path / "home", no_weights) as server,
        socket.create_connection(("127.0.0.1", server.http.base_url.port), 30) as connection,
    ):
        for pause in (6, 0):
            connection.sendall(b"HEAD /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert connection.recv(65_536).startswith(b"HTTP/1.1 200")
            time.sleep(pause)


def test_a_proxy_that_the_client_cannot_use_is_named(monkeypatch):
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("all_proxy", "socks4://127.0.0.1:1")
    with pytest.raises(InputError, match="PROXY"):
        Client("http://faces.invalid")  # Nothing is sent.

"""A stand-in for the Hugging Face hub, and a SOCKS proxy before it, both on loopback."""

import hashlib
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import huggingface_hub
import pytest
from huggingface_hub import constants


class Hub(BaseHTTPRequestHandler):
    """Each request uses up the first of the server's `faults` for its method."""

    def do_GET(self):
        self.server.requests.append(self.headers)
        self.server.open.wait(30)
        faults = self.server.faults.get(self.command)
        fault = faults.pop(0) if faults else None
        content = self.server.files.get(self.path.rpartition("/resolve/main/")[2])
        if content is None or isinstance(fault, int):
            return self.send_error(fault or 404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if fault == "stall":
            self.rfile.read(1)  # until the client gives up
        elif self.command == "GET":
            self.wfile.write({"wrong": content.upper(), "cut": content[:5]}.get(fault, content))
        return None

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


class Socks(StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        self.rfile.read(10)  # The request to connect to an IPv4 address, which is the hub's.
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        Hub(self.connection, self.client_address, self.server.hub)


@contextmanager
def _serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def stand_in_hub(files):
    """Serves {name: content}, and is the only hub that this process knows meanwhile."""
    hub = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    hub.files, hub.faults, hub.requests, hub.open = files, {}, [], threading.Event()
    hub.open.set()
    url = f"http://127.0.0.1:{hub.server_port}"
    with _serving(hub), pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.setenv("no_proxy", "127.0.0.1")
        patch.delenv("HF_TOKEN", raising=False)
        # The client read its variables when it was imported.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        patch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        patch.setattr(constants, "ENDPOINT", url)
        patch.setattr(constants, "HF_TOKEN_PATH", os.devnull)
        patch.setattr(constants, "HF_HUB_OFFLINE", False)
        patch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        huggingface_hub.close_session()
        yield hub
        huggingface_hub.close_session()


def socks_proxy_to(hub):
    proxy = ThreadingTCPServer(("127.0.0.1", 0), Socks)
    proxy.hub, proxy.connections = hub, 0
    return _serving(proxy)

"""A real `patchface serve` on loopback, and a client light enough not to blur its times."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.harness import Bench

PATCHFACE = Path(sys.executable).with_name("patchface")
BOUNDARY = "b7c1e0d94a6f4c3e8d25f0a9317b6e42"
START_SECONDS = 60


class Connection:
    """Kept alive, and for one thread."""

    def __init__(self, port: int) -> None:
        self._http = HTTPConnection("127.0.0.1", port, timeout=600)

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, body: dict | None = None) -> dict:
        content = None if body is None else json.dumps(body).encode()
        return json.loads(self._send(method, path, content, "application/json"))

    def upload(self, path: str, images: Sequence[bytes]) -> bytes:
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
        parts = [piece for image in images for piece in (head.encode(), image, b"\r\n")]
        body = b"".join([*parts, f"--{BOUNDARY}--\r\n".encode()])
        return self._send("POST", path, body, f"multipart/form-data; boundary={BOUNDARY}")

    def identify(self, image: bytes) -> Callable[[], str | None]:
        """The whole request, patches included. The answer is parsed when the result is called."""
        answer = self.upload("/identify", [image])
        return lambda: best_candidate(json.loads(answer))

    def _send(self, method: str, path: str, body: bytes | None, kind: str) -> bytes:
        try:
            self._http.request(method, path, body, {"Content-Type": kind})
            response = self._http.getresponse()
        except ConnectionError:
            self.close()
            raise
        answer = response.read()
        if response.status >= 300:
            raise ConnectionError(f"{method} {path} answered {response.status}: {answer[:500]!r}")
        return answer


def best_candidate(answer: dict) -> str | None:
    return answer["faces"][0]["candidates"][0]["subject"] if answer["faces"] else None


@dataclass(frozen=True)
class Server:
    port: int
    seconds_to_ready: float

    def connect(self) -> closing[Connection]:
        return closing(Connection(self.port))


@contextmanager
def serving(bench: Bench, model: Path | None = None) -> Iterator[Server]:
    """With default settings and a new home, except that it trains only when asked."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = Path(tempfile.mkdtemp(dir=bench.scratch))
    command = [PATCHFACE, "serve", "--port", str(port), "--home", home]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PATCHFACE_")}
    environment |= {"PATCHFACE_WEIGHTS": str(bench.weights), "PATCHFACE_AUTO_TRAIN": "false"}
    with (home / "log").open("wb") as log:
        began = time.perf_counter()
        process = subprocess.Popen(
            command + (["--model", model] if model else []), env=environment, stdout=log, stderr=log
        )
    try:
        while not _is_ready(port):
            if process.poll() is not None or time.perf_counter() - began > START_SECONDS:
                raise RuntimeError(f"The server did not start:\n{(home / 'log').read_text()}")
            time.sleep(0.02)
        yield Server(port, time.perf_counter() - began)
    finally:
        process.terminate()
        process.wait()


def _is_ready(port: int) -> bool:
    with closing(Connection(port)) as connection:
        try:
            return bool(connection.call("GET", "/ready"))
        except ConnectionError:
            return False

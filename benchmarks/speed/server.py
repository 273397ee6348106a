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
from pathlib import Path

import httptools

from benchmarks.harness import Bench

PATCHFACE = Path(sys.executable).with_name("patchface")
CHECKOUT = Path(__file__).parents[2]
BOUNDARY = "b7c1e0d94a6f4c3e8d25f0a9317b6e42"
JSON = "application/json"
START_SECONDS = 180


class Connection:
    """Kept alive, and for one thread. `http.client` would add a quarter of a millisecond."""

    def __init__(self, port: int) -> None:
        self._port, self.key = port, ""
        self._socket: socket.socket | None = None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def call(self, method: str, path: str, body: dict | None = None) -> dict:
        content = b"" if body is None else json.dumps(body).encode()
        return json.loads(self.send(method, path, content) or "{}")

    def upload(self, path: str, images: Sequence[bytes], part: str = "image") -> bytes:
        return self.send("POST", path, *form_of([(part, image) for image in images]))

    def identify(self, image: bytes, patches: bool = True) -> Callable[[], str | None]:
        """The whole request. The answer is parsed when the result is called."""
        answer = self.upload("/identify" if patches else "/identify?patches=false", [image])
        return lambda: best_candidate(json.loads(answer))

    def send(self, method: str, path: str, body: bytes = b"", kind: str = JSON) -> bytes:
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: {self.key}\r\n"
            f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        answer = _Answer()
        parser = httptools.HttpResponseParser(answer)
        self._socket = self._socket or socket.create_connection(("127.0.0.1", self._port))
        self._socket.sendall(head.encode() + body)
        while not answer.complete:
            if not (data := self._socket.recv(2**16)):
                raise ConnectionError(f"The server hung up on {method} {path}.")
            parser.feed_data(data)
        if (status := parser.get_status_code()) >= 300:
            raise ConnectionError(f"{method} {path} answered {status}: {answer.body[:500]!r}")
        return bytes(answer.body)


class _Answer:
    def __init__(self) -> None:
        self.body, self.complete = bytearray(), False

    def on_body(self, piece: bytes) -> None:
        self.body += piece

    def on_message_complete(self) -> None:
        self.complete = True


def form_of(files: Sequence[tuple[str, bytes]]) -> tuple[bytes, str]:
    """The body and its type, from each part's name and file."""
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="%s"; filename="a"\r\n\r\n'
    pieces = [piece for name, file in files for piece in ((head % name).encode(), file, b"\r\n")]
    body = b"".join([*pieces, f"--{BOUNDARY}--\r\n".encode()])
    return body, f"multipart/form-data; boundary={BOUNDARY}"


def best_candidate(answer: dict) -> str | None:
    return next(iter(first_choices(answer["faces"])), None)


def first_choices(faces: list[dict]) -> list[str]:
    return [face["candidates"][0]["subject"] for face in faces]


@dataclass(frozen=True)
class Server:
    port: int
    seconds_to_ready: float
    program: Path
    environment: dict[str, str]
    pid: int

    def connect(self) -> closing[Connection]:
        return closing(Connection(self.port))

    def command(self, *arguments: str | Path, statuses: Sequence[int] = (0,)) -> str:
        """Runs `patchface` on this server, and returns what it printed."""
        done = subprocess.run(
            [self.program, *arguments], env=self.environment, capture_output=True, text=True
        )
        if done.returncode not in statuses:
            raise RuntimeError(f"patchface {arguments[0]} failed:\n{done.stderr}")
        return done.stdout


@contextmanager
def serving(
    bench: Bench, model: Path | None = None, checkout: Path = CHECKOUT, home: Path | None = None
) -> Iterator[Server]:
    """With default settings and by default a new home, except that it trains only when asked."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = home or Path(tempfile.mkdtemp(dir=bench.scratch))
    program = PATCHFACE if checkout == CHECKOUT else checkout / ".venv" / "bin" / "patchface"
    command = [program, "serve", "--port", str(port)]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PATCHFACE_")}
    environment |= {
        "PATCHFACE_WEIGHTS": str(bench.weights),
        "PATCHFACE_AUTO_TRAIN": "false",
        "PATCHFACE_HOME": str(home),
        "PATCHFACE_URL": f"http://127.0.0.1:{port}",
        "PYTHONPATH": os.pathsep.join(str(checkout / part) for part in ("core", "service")),
    }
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
        yield Server(port, time.perf_counter() - began, program, environment, process.pid)
    finally:
        process.terminate()
        process.wait()


def _is_ready(port: int) -> bool:
    with closing(Connection(port)) as connection:
        try:
            return bool(connection.call("GET", "/ready"))
        except ConnectionError:
            return False

"""The whole product in one command, on a server of its own that leaves nothing behind."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface.errors import PatchfaceError
from patchface_service.cli.output import progress_bar, say
from patchface_service.cli.weights import local_weights

if TYPE_CHECKING:
    from patchface_service.client import Client
    from patchface_service.storage.weights import Weights

ENROLLED_SHOTS = range(1, 8)
PERSON, SHOT = "s3", 9
START_SECONDS = 120


def demo(
    out: Annotated[
        Path, typer.Option(dir_okay=False, metavar="FILE", help="Where the picture goes.")
    ] = Path("patchface-demo.png"),
    stay: Annotated[
        bool, typer.Option("--stay", help="Keep the server running, to try the web console.")
    ] = False,
) -> None:
    """Enrol 40 people, train, and identify one in sunglasses."""
    from patchface.vision.orl import fetch_orl

    say("The faces are from the ORL Database of Faces, by AT&T Laboratories Cambridge.")
    faces = fetch_orl()
    with _own_server(local_weights(download=True)) as (url, client):
        people = sorted(faces.iterdir())
        client.put_gallery("crop")
        with progress_bar("Enrolling") as progress:
            for done, person in enumerate(people):
                client.enroll(person.name, *(person / f"{shot}.png" for shot in ENROLLED_SHOTS))
                progress(done / len(people))
        say(f"Enrolled {len(people)} people at {url}, with {len(ENROLLED_SHOTS)} photos each.")
        with progress_bar("Training") as progress:
            job = client.wait(client.start_training().id, progress)
        say(f"Trained {job.method}.")

        probe = _in_sunglasses(faces / PERSON / f"{SHOT}.png")
        face = client.identify(probe).faces[0]
        verdict = face.subject or f"unknown, and closest to {face.candidates[0].subject}"
        say(f"A new photo of {PERSON}, in sunglasses, is {verdict}.")
        say(f"Confidence {face.confidence:.0%}; about {face.occlusion:.0%} of the face is covered.")
        out.write_bytes(client.explain(probe))
        say(f"Saved {out}, which shows the patches that decided it.")
        if stay:
            say(f"The console is at {url}, and more photos are in {faces}. Ctrl-C ends the demo.")
            while True:
                time.sleep(60)


def _in_sunglasses(path: Path) -> bytes:
    import numpy as np
    from PIL import Image, ImageDraw

    from patchface.vision.decode import encode_png

    with Image.open(path) as small:
        image = small.resize((368, 448), Image.Resampling.BICUBIC)
    draw = ImageDraw.Draw(image)
    draw.line([(20, 190), (348, 190)], fill=10, width=12)
    for left in (48, 196):
        draw.rounded_rectangle([left, 170, left + 124, 256], radius=36, fill=10)
    return encode_png(np.asarray(image))


@contextmanager
def _own_server(weights: "Weights") -> Iterator[tuple[str, "Client"]]:
    from patchface_service.client import Client

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    # The user's own settings could name a real database.
    variables = {name: value for name, value in os.environ.items() if not _is_setting(name)}
    variables |= {"PATCHFACE_WEIGHTS": str(weights.folder), "PATCHFACE_AUTO_TRAIN": "false"}
    variables["PATCHFACE_EMBEDDING"] = str(weights.embedding or "")
    with tempfile.TemporaryDirectory() as home, Client(url) as client:
        log = Path(home) / "server.log"
        command = ["-m", "patchface_service.cli", "serve", "--home", home, "--port", str(port)]
        with log.open("wb") as written:
            server = subprocess.Popen(
                [sys.executable, *command], env=variables, stdout=written, stderr=written
            )
        try:
            _await_start(client, server, log)
            yield url, client
        finally:
            server.terminate()
            server.wait()


def _is_setting(variable: str) -> bool:
    return variable.upper().startswith("PATCHFACE_")


def _await_start(client: "Client", server: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            client.ready()
            return
        except PatchfaceError:
            time.sleep(0.1)
    last_words = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise PatchfaceError("demo_failed", f"The demo's server did not start. {last_words}")

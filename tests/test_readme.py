import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.faces import encoded, orl_face, photo_of
from tests.support.service import eventually, free_port

CHECKOUT = Path(__file__).parent.parent
BLOCKS = re.findall(r"```sh\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL)
COMMANDS = [line.split("#")[0].strip() for block in BLOCKS for line in block.splitlines()]


@pytest.fixture
def served(tmp_path, no_weights):
    """The README's first command, on this environment, another port and another home."""
    address = f"127.0.0.1:{free_port()}"
    command = (
        f"{COMMANDS[0]} VENV='{sys.prefix}' --old-file='{sys.prefix}/.has-service' "
        f"ARGS=\"--port {address.split(':')[1]} --home '{tmp_path}/home'\""
    )
    environment = os.environ | {"PATCHFACE_WEIGHTS": str(no_weights), "MAKEFLAGS": ""}

    def ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{address}/ready", trust_env=False).is_success

    with subprocess.Popen(
        command, shell=True, cwd=CHECKOUT, env=environment, start_new_session=True
    ) as process:
        try:
            eventually(ready)
            yield address
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def test_the_readmes_commands_enrol_train_and_identify(served, orl, tmp_path):
    for name, shot in {"ada1": (2, 1), "ada2": (2, 3), "bo": (10, 1), "visitor": (2, 5)}.items():
        (tmp_path / f"{name}.jpg").write_bytes(encoded(photo_of(orl_face(orl, *shot)), "JPEG"))
    ada, bo, job, answer = (
        json.loads(
            subprocess.check_output(
                line.replace("127.0.0.1:8000", served), shell=True, cwd=tmp_path
            )
        )
        for line in COMMANDS
        if line.startswith("curl")
    )
    assert (len(ada["samples"]), len(bo["samples"]), job["status"]) == (2, 1, "succeeded")
    assert [each["subject"] for each in answer["faces"][0]["candidates"]] == ["Ada", "Bo"]
    assert answer["faces"][0]["subject"] == "Ada"


@pytest.mark.parametrize(
    "page",
    sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), CHECKOUT / "models/README.md"]),
    ids=lambda page: page.relative_to(CHECKOUT).as_posix(),
)
def test_links_lead_to_pages_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

import json
import sys
import uuid
from dataclasses import dataclass

import pytest

from patchface_service.cli import main
from patchface_service.client import Client
from tests.support.faces import generated_gallery, write_gallery
from tests.support.service import ServerProcess


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def patchface(monkeypatch, capsys, no_weights):
    """Runs the command. `code` is the exit status that it must end with."""
    monkeypatch.setenv("PATCHFACE_WEIGHTS", str(no_weights))

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["patchface", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        result = Result(ended.value.code, *capsys.readouterr())
        assert result.code == code, result
        return result

    return run


@pytest.fixture(scope="session")
def server(tmp_path_factory, no_weights):
    with ServerProcess(tmp_path_factory.mktemp("cli") / "home", no_weights) as server:
        yield server


@pytest.fixture
def client(server, monkeypatch):
    """Points the command, and this client, at a gallery that does not exist yet."""
    gallery = uuid.uuid4().hex
    monkeypatch.setenv("PATCHFACE_URL", server.url)
    monkeypatch.setenv("PATCHFACE_GALLERY", gallery)
    with Client(server.url, gallery=gallery) as client:
        yield client


@pytest.fixture
def folder(tmp_path):
    """person-0 to person-3, each with 0.png to 2.png."""
    return write_gallery(tmp_path / "people", generated_gallery(people=4, shots=3))


@pytest.fixture
def probes(tmp_path):
    return write_gallery(tmp_path / "probes", generated_gallery(people=4, shots=1, first_shot=9))


@pytest.fixture
def enrolled(patchface, client, folder):
    patchface("enroll", folder, "--input", "crop")
    return client

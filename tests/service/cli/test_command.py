import os
import subprocess
import sys

import pytest
from PIL import Image

from tests.support.service import free_port

HEAVY = {"numpy", "httpx", "pydantic", "rich", "fastapi", "sqlalchemy", "cv2"}


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "patchface_service.cli", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_a_server_that_is_down_is_one_line(patchface):
    url = f"127.0.0.1:{free_port()}"
    (line,) = patchface("subjects", "list", "--url", url, code=1).err.splitlines()
    assert url in line
    assert "patchface serve" in line


def test_a_bad_variable_is_named(patchface, monkeypatch):
    monkeypatch.setenv("PATCHFACE_PORT", "eighty")
    assert patchface("serve", code=1).err.startswith("Error: PATCHFACE_PORT: ")


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["identify", "face.png"]])
def test_a_foreign_model_file_is_one_line(patchface, tmp_path, monkeypatch, command):
    monkeypatch.setenv("PATCHFACE_HOME", str(tmp_path))
    (tmp_path / "model").write_text("junk")
    assert "not a patchface model" in patchface(*command, "--model", tmp_path / "model", code=1).err


def test_a_file_name_cannot_steer_the_terminal(patchface, folder, tmp_path):
    (folder / os.fsdecode(b"\x1b[2J\xff.txt")).touch()
    result = patchface("train", folder, "--method", "nn", "--out", tmp_path / "m")
    assert "\x1b" not in result.err
    assert r"\x1b[2J" in result.err


def test_weights_pull_says_why_it_failed(patchface, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE" in patchface("weights", "pull", tmp_path, code=1).err


def test_the_demo_names_a_covered_face_and_leaves_your_data_alone(patchface, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATCHFACE_DATABASE_URL", f"sqlite:///{tmp_path}/yours.db")
    result = patchface("demo", "--out", tmp_path / "demo.png")
    assert "of s3, in sunglasses, is s3." in result.out
    assert Image.open(tmp_path / "demo.png").mode == "RGB"
    assert not (tmp_path / "yours.db").exists()

import pytest

from tests.support.embeddings import sface_variant, wrong_shape
from tests.support.faces import orl_face, photo_of, write_gallery


@pytest.mark.parametrize(
    "command",
    ["train {folder} --out m", "identify {probe} --model m", "evaluate --data {folder}", "demo"],
)
def test_an_unsuitable_file_is_named_at_once(patchface, folder, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATCHFACE_EMBEDDING", str(wrong_shape(tmp_path / "wrong.onnx")))
    paths = {"folder": folder, "probe": folder / "person-0" / "0.png"}
    words = [word.format(**paths) for word in command.split()]
    assert "wrong.onnx" in patchface(*words, code=1).err


def test_an_offline_model_needs_its_own_embedding(patchface, weights, orl, tmp_path, monkeypatch):
    people = {f"s{n}": [photo_of(orl_face(orl, n, shot)) for shot in (1, 3, 5)] for n in (1, 5, 7)}
    folder, model = write_gallery(tmp_path / "people", people), tmp_path / "model.joblib"
    probe = write_gallery(tmp_path / "probes", {"s5": [photo_of(orl_face(orl, 5, 2))]}) / "s5/0.png"
    monkeypatch.setenv("PATCHFACE_WEIGHTS", str(weights))
    monkeypatch.setenv("PATCHFACE_EMBEDDING", str(sface_variant(weights, tmp_path / "own.onnx")))
    patchface("train", folder, "--out", model, "--param", "face_size=48")
    (answer,) = patchface("identify", probe, "--model", model, "--json").json
    assert answer["faces"][0]["candidates"][0]["subject"] == "s5"

    monkeypatch.delenv("PATCHFACE_EMBEDDING")
    assert "PATCHFACE_EMBEDDING" in patchface("identify", probe, "--model", model, code=1).err

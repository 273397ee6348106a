import shutil

import numpy as np
import pytest
from PIL import Image

from patchface.models.artifact import load_model
from tests.support.faces import orl_face, photo_of, write_gallery


def closest(answers):
    return [answer["faces"][0]["candidates"][0]["subject"] for answer in answers]


def test_a_model_trained_offline_answers_alike_offline_and_imported(
    patchface, client, folder, probes, tmp_path
):
    model, files = tmp_path / "new" / "model.joblib", sorted(probes.glob("*/*.png"))
    patchface("train", folder, "--method", "adaptive-lre", "--param", "seed=3", "--out", model)
    offline = patchface("identify", *files, "--model", model, "--json").json
    patchface("galleries", "create", client.gallery)
    patchface("models", "import", model)
    online = patchface("identify", *files, "--json").json

    assert load_model(model).params.seed == 3
    assert closest(offline) == closest(online) == [file.parent.name for file in files]
    here, there = offline[0]["faces"][0], online[0]["faces"][0]
    assert here.keys() == there.keys()
    assert here["confidence"] == pytest.approx(there["confidence"], abs=1e-4)
    assert len(here["patches"]) == len(there["patches"]) > 0


@pytest.mark.parametrize("input", ["crop", "photo"])
def test_training_offline_tells_crops_from_photos(patchface, orl, tmp_path, input):
    shown = photo_of if input == "photo" else np.asarray
    people = {f"s{n}": [shown(orl_face(orl, n, shot)) for shot in (1, 3, 7)] for n in (1, 5)}
    folder = write_gallery(tmp_path / "people", people)
    result = patchface("train", folder, "--method", "nn", "--out", tmp_path / "m", "--json")
    assert result.json["input"] == input


def test_training_offline_reports_what_it_leaves_out(patchface, folder, tmp_path):
    (folder / "person-0" / "0.png").write_bytes((folder / "person-0" / "0.png").read_bytes()[:99])
    write_gallery(folder, {"twin": []})
    shutil.copy(folder / "person-1" / "1.png", folder / "twin")

    result = patchface("train", folder, "--method", "nn", "--out", tmp_path / "m")

    assert f"Skipped {folder / 'person-0' / '0.png'}: " in result.err
    assert f"the same image as {folder / 'person-1' / '1.png'}" in result.err
    assert "twin is not in the model" in result.err
    assert "11 samples of 4 people" in result.out


def test_vectors_train_and_identify_offline(patchface, tmp_path):
    features, probes, model = tmp_path / "f.csv", tmp_path / "probes.npy", tmp_path / "m"
    features.write_text("ada,1,0.1,0\nada,0.9,0.2,0\nbob,0,1,0.3\nbob,0.1,0.9,0.4\n")
    np.save(probes, [[0, 1, 0.35], [1, 0.15, 0]])
    patchface("train", features, "--out", model)
    assert closest(patchface("identify", probes, "--model", model, "--json").json) == ["bob", "ada"]


def test_the_server_trains_and_its_model_can_be_taken_away(patchface, enrolled, probes, tmp_path):
    job = patchface("train", "--method", "lre", "--json").json
    assert (job["status"], job["report"]["people"]) == ("succeeded", 4)
    assert job["id"] in patchface("jobs", "list").out
    assert "12 samples of 4 people" in patchface("jobs", "follow", job["id"]).out
    assert "pinned" in patchface("models", "activate", job["model"]).out
    assert patchface("models", "list", "--json").json[0]["pinned"]

    patchface("models", "export", job["model"], tmp_path / "m")
    result = patchface(
        "identify", probes / "person-2" / "0.png", "--model", tmp_path / "m", "--json"
    )
    assert closest(result.json) == ["person-2"]


def test_an_unreadable_probe_spoils_no_other(patchface, enrolled, probes, tmp_path):
    junk, missing = tmp_path / "junk.png", tmp_path / "missing.png"
    junk.write_text("junk")
    result = patchface("identify", junk, probes / "person-1" / "0.png", missing, code=1)
    assert f"Skipped {junk}: " in result.err
    assert f"Skipped {missing}: " in result.err
    header, row = result.out.splitlines()
    assert row[header.index("CLOSEST") :].startswith("person-1")


def test_verify_exits_with_0_only_for_the_right_person(patchface, enrolled, folder):
    patchface("verify", "person-1", folder / "person-1" / "0.png")
    patchface("verify", "person-2", folder / "person-1" / "0.png", code=1)


def test_explain_writes_a_picture(patchface, enrolled, probes, tmp_path):
    patchface("explain", probes / "person-1" / "0.png", "--out", tmp_path / "why.png")
    assert Image.open(tmp_path / "why.png").format == "PNG"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "magic"], "no method 'magic'"),
        (["--param", "sede=1"], "sede"),
        (["--param", "seed"], "NAME=VALUE"),
        (["--input", "vector"], "These are images"),
    ],
)
def test_a_mistake_in_training_is_one_line(patchface, folder, tmp_path, options, cause):
    (line,) = patchface("train", folder, "--out", tmp_path / "m", *options, code=1).err.splitlines()
    assert cause in line
    assert not (tmp_path / "m").exists()


def test_a_folder_without_out_never_trains_the_server_instead(patchface, enrolled, folder):
    assert "--out" in patchface("train", folder, code=2).err
    assert enrolled.jobs() == []

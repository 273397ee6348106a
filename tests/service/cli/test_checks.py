"""The checks at sign-up, `detect` and `compare`, through the command line and its client."""

import pytest

from tests.support.photos import orl_photo
from tests.support.service import ServerProcess


@pytest.fixture(scope="module")
def server(tmp_path_factory, weights):
    with ServerProcess(tmp_path_factory.mktemp("checks") / "home", weights) as server:
        yield server


@pytest.fixture
def people(tmp_path, orl):
    photos = {
        "ada/0-stranger": orl_photo(orl, 10),
        "ada/1": orl_photo(orl, 1),
        "ada/2": orl_photo(orl, 1, shot=3),
        "ada/3-smear": orl_photo(orl, 1, blur=8),
        "bo/1": orl_photo(orl, 5),
        "bo/2-small": orl_photo(orl, 5, shot=2, scale=0.3),
        "twin/1": orl_photo(orl, 5, shot=3),
    }
    for name, data in photos.items():
        (tmp_path / "people" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "people" / f"{name}.png").write_bytes(data)
    return tmp_path / "people"


def test_a_folder_is_enrolled_but_for_what_the_checks_refuse(patchface, client, people):
    result = patchface("enroll", people, "--json", code=1)
    skipped = [each["file"].removeprefix(f"{people}/") for each in result.json["skipped"]]
    assert skipped == ["ada/0-stranger.png", "ada/3-smear.png", "twin/1.png"]
    assert [each["code"] for each in result.json["warnings"]] == ["low_quality"]
    assert "pass --force-photos" in result.err
    assert len(patchface("enroll", people, "--json", "--force-photos").json["enrolled"]) == 3

    stranger = client.samples("ada")[2]
    assert "belongs to cy" in patchface("subjects", "move-sample", stranger.id, "cy").out
    assert client.get_sample(stranger.id).subject == "cy"
    assert patchface("subjects", "samples", "--doubtful", "--json").json == [
        each.model_dump(mode="json") for each in client.samples() if each.doubtful
    ]


def test_one_person_is_tried_refused_and_forced(patchface, client, people):
    client.put_gallery()
    assert "Would enrol" in patchface("subjects", "add", "bo", people / "bo/1.png", "--dry-run").out
    assert client.subjects() == []
    smear = ["subjects", "add", "ada", people / "ada/3-smear.png"]
    assert "blurred" in patchface(*smear, code=1).err
    assert "Enrolled 1" in patchface(*smear, "--force").out


def test_offline_training_leaves_a_smear_out_unless_forced(patchface, people, tmp_path):
    (people / "bo/2-small.png").unlink()
    train = ["train", people, "--input", "photo", "--out", tmp_path / "model", "--json"]
    (skipped,) = patchface(*train).json["skipped"]
    assert skipped["file"].endswith("3-smear.png")
    assert patchface(*train, "--force-photos").json["report"]["samples"] == 6


def test_detect_and_compare(patchface, client, people):
    assert "small" in patchface("detect", people / "bo/2-small.png").out
    (face,) = patchface("detect", people / "bo/1.png", "--embedding").json["faces"]
    assert len(face["embedding"]) == 128
    assert "The same person" in patchface("compare", people / "bo/1.png", people / "twin/1.png").out
    other = patchface("compare", people / "bo/1.png", people / "ada/1.png", "--json", code=1)
    assert not other.json["same"]

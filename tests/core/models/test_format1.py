"""Model files of the released format 1, with no samples behind them."""

import json

import pytest

from patchface.models.artifact import load_model, save_model
from tests.service.storage.make_format1_photos import FIXTURE
from tests.support.drawn import drawn_photo
from tests.support.faces import encoded

ANSWERS = json.loads((FIXTURE / "answers.json").read_text())
(FILE,) = (FIXTURE / "home" / "models").glob("*.joblib")


def answer(model, vision, file):
    face = vision.read_probe((FIXTURE / "probes" / file).read_bytes(), "photo")[0]
    return model.identify([face.sample], top_k=3)[0]


@pytest.fixture(scope="module")
def model(vision):
    return load_model(FILE, vision)


@pytest.mark.parametrize("file", ANSWERS)
def test_a_trained_photo_model_names_its_people_and_refuses_its_strangers(model, vision, file):
    assert answer(model, vision, file).subject == ANSWERS[file]["person"]


def test_it_is_marked_as_worth_training_again_and_keeps_its_answers_when_saved(
    model, vision, tmp_path
):
    save_model(model, tmp_path / "model")
    again = load_model(tmp_path / "model", vision)
    assert model.outdated and again.outdated
    for file in ("0.jpg", "9-covered.jpg"):
        assert answer(again, vision, file).confidence == pytest.approx(
            answer(model, vision, file).confidence, rel=1e-3
        )


def test_it_takes_a_new_person_beside_its_own(model, vision):
    faces = [
        vision.read_probe(encoded(drawn_photo(9, shot)), "photo")[0].sample for shot in range(3)
    ]
    grown = model.updated({"new": faces})
    assert [answer(grown, vision, file).subject for file in ("9.jpg", "0.jpg", "10.jpg")] == [
        "new",
        "person-0",
        None,
    ]

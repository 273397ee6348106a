"""Model files of the released format 1, with no samples behind them."""

import json

import pytest

from patchface.models.artifact import load_model
from tests.service.storage.make_format1_photos import FIXTURE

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


@pytest.mark.parametrize("file", ANSWERS)
def test_its_confidences_are_those_of_the_release(model, vision, file):
    found, pinned = answer(model, vision, file), ANSWERS[file]
    assert found.occlusion == pytest.approx(pinned["occlusion"], abs=0.004)
    for ours, theirs in zip(found.candidates, pinned["candidates"], strict=True):
        assert ours.subject == theirs["subject"]
        assert ours.confidence == pytest.approx(theirs["confidence"], rel=1e-3)

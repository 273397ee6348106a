"""The library chooses its input and its networks as the command line does."""

import pytest

from patchface import FaceIdentifier
from patchface.errors import MissingWeightsError
from patchface.estimator import networks
from patchface.vision.weights import WEIGHT_FILES, has_weights
from tests.support.embeddings import sface_variant
from tests.support.faces import orl_face
from tests.support.hub import stand_in_hub


@pytest.fixture
def fit(photo):
    return lambda **settings: FaceIdentifier(**settings).fit([photo(1, 1), photo(5, 1)], [1, 5])


def test_photos_crops_and_vectors_are_told_apart(fit, orl, weights, monkeypatch):
    monkeypatch.setenv("PATCHFACE_WEIGHTS", str(weights))
    model = fit().model_
    assert (model.input, model.detector, model.embedding) == ("photo", "yunet", "sface")
    crops = [orl_face(orl, 1), orl_face(orl, 5)]
    assert FaceIdentifier("nn").fit(crops, [1, 5]).model_.input == "crop"
    assert FaceIdentifier().fit([[1, 0], [0, 1]], [1, 5]).model_.input == "vector"


def test_the_default_folder_is_filled_and_serves_load_too(
    fit, photo, weights, tmp_path, monkeypatch
):
    monkeypatch.delenv("PATCHFACE_WEIGHTS")
    monkeypatch.setattr(networks, "default_weights_folder", lambda: tmp_path / "cache")
    with stand_in_hub({file.name: file.read(weights) for file in WEIGHT_FILES}):
        fit().save(tmp_path / "model.joblib")
    assert has_weights(tmp_path / "cache")
    loaded = FaceIdentifier.load(tmp_path / "model.joblib")
    assert (loaded.model_.embedding, loaded.predict([photo(5, 3)]).tolist()) == ("sface", [5])


def test_photos_without_weights_come_with_a_warning(fit, no_weights):
    with pytest.warns(UserWarning, match="weights pull"):
        assert fit(weights=no_weights).model_.detector == "haar"


def test_a_mistyped_folder_is_an_error(fit, tmp_path):
    (tmp_path / "notes.txt").touch()
    for folder in (tmp_path / "wieghts", tmp_path):
        with pytest.raises(MissingWeightsError, match="is not a folder that holds"):
            fit(weights=folder)


def test_the_variable_names_a_users_own_embedding(fit, photo, weights, tmp_path, monkeypatch):
    own = sface_variant(weights, tmp_path / "own.onnx")
    monkeypatch.setenv("PATCHFACE_EMBEDDING", str(own))
    fit(weights=weights).save(tmp_path / "model.joblib")

    monkeypatch.delenv("PATCHFACE_EMBEDDING")
    with pytest.raises(MissingWeightsError, match="PATCHFACE_EMBEDDING"):
        FaceIdentifier.load(tmp_path / "model.joblib", weights=weights)
    loaded = FaceIdentifier.load(tmp_path / "model.joblib", weights=weights, embedding=own)
    assert (loaded.model_.embedding, loaded.predict([photo(5, 3)]).tolist()) == ("own.onnx", [5])

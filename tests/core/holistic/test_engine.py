"""What every whole-sample method must do, through the public interface."""

import numpy as np
import pytest

from patchface.errors import LimitError
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from tests.support.faces import generated_face, generated_gallery
from tests.support.vectors import first_choices, generated_vectors, stacked

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

VECTOR_METHODS = ["nn", "nfl", "lrc", "src", "mct"]
SETTINGS = [
    *((method, {}) for method in [*VECTOR_METHODS, "def", "block-src"]),
    *(("src", {"features": "pixels", "projection": kind}) for kind in ("random", "pca", "lda")),
    ("src", {"features": "pixels", "side": 16, "robust": True}),
    ("mct", {"form": "alm", "scheme": "neighbours"}),
    ("nn", {"features": "pixels"}),
]
every_method = pytest.mark.parametrize(("method", "params"), SETTINGS, ids=str)
GALLERY = generated_gallery()
PROBES, NAMES = stacked(generated_gallery(shots=2, first_shot=9))
BLACK = np.zeros((64, 56), np.uint8)


@every_method
def test_a_saved_model_names_faces_as_the_trained_one_does(method, params, tmp_path):
    model = train(GALLERY, method, params)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert first_choices(loaded, PROBES) == NAMES
    np.testing.assert_allclose(loaded.score(PROBES).ranking, model.score(PROBES).ranking, atol=1e-5)
    assert first_choices(loaded.updated({"person-0": []}), PROBES[2:]) == NAMES[2:]


@every_method
def test_a_probes_answer_does_not_depend_on_its_batch(method, params):
    model = train(GALLERY, method, params)
    together = model.score(PROBES * 4).ranking[-1]
    np.testing.assert_allclose(model.score(PROBES[-1:]).ranking[0], together, atol=0.01)


@every_method
@pytest.mark.parametrize(
    "gallery",
    [
        {"a": PROBES[:1]},
        {"a": PROBES[:1] * 3, "b": PROBES[2:3] * 2},
        {"b": [BLACK, BLACK], "a": [BLACK, PROBES[0]]},
        {
            "a": [PROBES[0], generated_face(0, size=(16, 16))],
            "b": [generated_face(1, size=(99, 70))],
        },
    ],
    ids=["one sample", "duplicates", "black images", "mixed sizes"],
)
def test_awkward_galleries_still_name_their_people(method, params, gallery):
    model = train(gallery, method, params)
    probes = [np.dstack([PROBES[0]] * 3), BLACK, np.ones((1, 1), np.uint8)]
    assert np.isfinite(model.score(probes).ranking).all()
    assert first_choices(model, probes)[0] == "a"


@every_method
def test_blank_images_match_nobody_even_when_some_are_enrolled(method, params):
    blanks = [np.full((101, 77), level, np.uint8) for level in (0, 37, 255)]
    scores = train({"a": blanks[:1], "b": blanks}, method, params).engine.score(blanks)
    assert np.isfinite(scores.ranking).all()
    assert (scores.match == 0).all()
    assert not any(answer.subject for answer in train(GALLERY, method, params).identify(blanks))


@every_method
def test_a_match_does_not_depend_on_who_else_is_enrolled(method, params):
    alone = train({"person-0": GALLERY["person-0"]}, method, params).score(PROBES).match
    among_others = train(GALLERY, method, params).score(PROBES).match
    np.testing.assert_allclose(among_others[:, :1], alone, atol=1e-5)


@pytest.mark.parametrize("method", [*VECTOR_METHODS, "def", "block-src"])
def test_a_model_of_one_sample_can_be_emptied_and_filled_with_others(method, tmp_path):
    emptied = train({"gone": [generated_face(9)]}, method).updated({"gone": []})
    save_model(emptied, tmp_path / "model")
    assert first_choices(load_model(tmp_path / "model").updated(GALLERY), PROBES) == NAMES


@pytest.mark.parametrize("method", VECTOR_METHODS)
def test_editing_a_vector_model_equals_training_it_anew(method):
    gallery = generated_vectors()
    changes = {"class-1": [], "class-3": gallery["class-3"][:2], "new": gallery["class-1"]}
    edited = train(gallery, method, input="vector").updated(changes)
    anew = train({n: (gallery | changes)[n] for n in edited.subjects}, method, input="vector")
    probes, _ = stacked(generated_vectors(each=1, draw=1))
    np.testing.assert_allclose(edited.score(probes).ranking, anew.score(probes).ranking, atol=1e-5)


@pytest.mark.parametrize("method", VECTOR_METHODS)
@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_vectors_are_named_at_any_scale(method, scale):
    probes, names = stacked(generated_vectors(each=3, draw=1))
    model = train(generated_vectors(), method, input="vector")
    assert first_choices(model, scale * np.array(probes)) == names


def test_left_out_samples_are_not_matched_with_themselves():
    gallery = generated_vectors()
    gallery["class-0"][5] = generated_vectors(draw=1)["class-4"][0]
    suspect = train(gallery, "nn", input="vector").report.suspects[0]
    assert (suspect.subject, suspect.sample) == ("class-0", 5)


def test_gradient_features_ignore_uneven_light_as_pixels_do_not():
    lit = [np.uint8(probe * np.linspace(0.05, 1, 56) ** 2) for probe in PROBES]
    gradients, pixels = (
        np.equal(first_choices(train(GALLERY, "nn", {"features": kind}), lit), NAMES).mean()
        for kind in ("gradients", "pixels")
    )
    assert gradients == 1
    assert pixels < 0.8


def test_enrolling_past_the_limit_is_refused():
    model = train(generated_vectors(length=2), "src", input="vector")
    with pytest.raises(LimitError, match="takes 50,000"):
        model.updated({"crowd": np.ones((50_000, 2))})

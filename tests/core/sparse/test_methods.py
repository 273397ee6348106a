import numpy as np
import pytest

from patchface.errors import InputError, LimitError
from patchface.models.training import train
from tests.support.faces import generated_gallery
from tests.support.vectors import first_choices, generated_vectors, stacked


@pytest.mark.parametrize("form", ["transfer", "alm"])
@pytest.mark.parametrize("scheme", ["shifts", "neighbours", "noise"])
def test_every_form_and_scheme_names_faces(form, scheme):
    model = train(generated_gallery(), "mct", {"form": form, "scheme": scheme})
    probes, names = stacked(generated_gallery(shots=2, first_shot=9))
    assert first_choices(model, probes) == names
    assert model.score(probes).converged.all()


def test_each_of_mcts_settings_changes_its_scores():
    changes = [
        {},
        *({"scheme": scheme} for scheme in ("neighbours", "noise")),
        *({"form": "alm"}, {"rounds": 1}, {"sigma": 1}, {"eta": 0.01}, {"eta": 0.01, "gamma": 4}),
        *({"neighbours": 2}, {"distance": "euclidean"}),
    ]
    gallery, (probes, _) = generated_gallery(), stacked(generated_gallery(shots=1, first_shot=9))
    scores = [train(gallery, "mct", change).score(probes).ranking for change in changes]
    assert len({ranking.tobytes() for ranking in scores}) == len(changes)


@pytest.mark.parametrize(
    ("method", "params"),
    [("src", {}), ("src", {"robust": True}), ("mct", {}), ("mct", {"form": "alm"})],
)
def test_the_default_solver_scores_as_cvxpy_does(method, params):
    probes, _ = stacked(generated_vectors(classes=3, each=1, draw=1))
    fast, reference = (
        train(generated_vectors(), method, params | {"solver": solver}, input="vector")
        for solver in ("admm", "cvxpy")
    )
    expected = reference.score(probes).ranking
    np.testing.assert_allclose(fast.score(probes).ranking, expected, atol=0.01)


@pytest.mark.parametrize("method", ["src", "mct"])
def test_an_unconverged_answer_says_so(method):
    model = train(generated_vectors(), method, {"max_iterations": 4}, input="vector")
    assert not model.identify(generated_vectors(draw=1)["class-0"])[0].converged


def test_the_identity_block_absorbs_gross_errors():
    gallery = generated_vectors(classes=10, each=5, length=60)
    probes, names = stacked(generated_vectors(classes=10, each=5, length=60, draw=1))
    rng = np.random.default_rng(0)
    probes = probes + rng.normal(0, 12, (50, 60)) * (rng.random((50, 60)) < 0.15)
    plain, robust = (
        np.equal(first_choices(train(gallery, "src", params, input="vector"), probes), names).mean()
        for params in ({}, {"robust": True})
    )
    assert robust >= 0.96
    assert plain <= 0.8


@pytest.mark.parametrize("method", ["src", "mct"])
def test_classes_on_either_side_of_the_origin_are_told_apart(method):
    rng = np.random.default_rng(0)
    centre = rng.normal(size=20)
    gallery, probes = (
        {name: rng.normal(sign * centre, 0.4, (20, 20)) for name, sign in (("a", 1), ("b", -1))}
        for _ in range(2)
    )
    probes, names = stacked(probes)
    assert first_choices(train(gallery, method, input="vector"), probes) == names


@pytest.mark.parametrize(("scheme", "length"), [("noise", 14_965), ("neighbours", 300)])
def test_long_non_negative_features_as_of_actions_and_flowers_are_classified(scheme, length):
    gallery, probes = (
        {name: np.abs(rows) for name, rows in generated_vectors(10, each, length, draw).items()}
        for draw, each in enumerate((13, 2))
    )
    probes, names = stacked(probes)
    model = train(gallery, "mct", {"scheme": scheme}, input="vector")
    assert first_choices(model, probes) == names


def test_vectors_cannot_be_shifted():
    with pytest.raises(InputError, match="cannot be shifted"):
        train(generated_vectors(), "mct", {"scheme": "shifts"}, input="vector")


@pytest.mark.parametrize(
    ("shape", "params", "cause"),
    [
        ((50_001, 2), {}, "takes 50,000"),
        ((2001, 2), {"solver": "cvxpy"}, "cvxpy takes 2,000"),
        ((2, 6001), {"robust": True}, "6,000 or fewer"),
    ],
)
def test_a_gallery_past_a_limit_is_refused(shape, params, cause):
    with pytest.raises(LimitError, match=cause):
        train({"ada": np.ones(shape)}, "src", params, input="vector")

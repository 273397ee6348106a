from dataclasses import replace

import numpy as np
import pytest

from patchface.ensemble.shortlist import Shortlist
from patchface.models.artifact import load_model, save_model
from patchface.models.training import draft, train
from tests.support.faces import encoded, generated_face, generated_gallery, orl_face, photo_of

QUICK = {"lre": {"patches": 60}, "boosted-lre": {"patches": 60}, "adaptive-lre": {"patches": 60}}
METHODS = [*QUICK, "ensemble"]


def trained(gallery, method="ensemble", **params):
    return train(gallery, method, QUICK.get(method, {}) | params)


def first(model, face):
    return model.identify([face])[0].candidates[0].subject


def covered(face, top, bottom):
    face = face.copy()
    rows = face[round(top * len(face)) : round(bottom * len(face))]
    rows[:] = np.random.default_rng(0).integers(256, size=rows.shape)
    return face


@pytest.fixture(scope="module")
def orl_gallery(orl):
    return {f"s{k}": [orl_face(orl, k, shot) for shot in range(1, 6)] for k in range(1, 21)}


@pytest.fixture(scope="module")
def orl_model(orl_gallery):
    return train(orl_gallery)


@pytest.mark.parametrize("method", METHODS)
def test_unseen_shots_are_named_and_the_weights_add_up(method):
    model = trained(generated_gallery(10), method)
    answers = model.identify([generated_face(person, 9) for person in range(10)])
    assert [answer.subject for answer in answers] == list(model.subjects)
    for answer in answers:
        assert answer.patches.weight.sum() == pytest.approx(1, abs=1e-5)
        assert 0 <= answer.patches.gfc.min() <= answer.patches.gfc.max() <= 1


BLACK = np.zeros((64, 56), np.uint8)
AWKWARD = {
    "one photo each": generated_gallery(4, 1),
    "one person": generated_gallery(1, 4),
    "one photo in all": generated_gallery(1, 1),
    "unequal counts": generated_gallery(9, 1) | generated_gallery(2, 30),
    "more photos than dimensions": generated_gallery(3, 70),
    "duplicates": {name: faces * 3 for name, faces in generated_gallery(9, 1).items()},
    "black photos": {name: [*faces, BLACK] for name, faces in generated_gallery(9, 2).items()},
    "a black person": generated_gallery(3, 2) | {"dark": [BLACK, BLACK]},
    "mixed sizes": generated_gallery(4, 3) | generated_gallery(2, 3, size=(128, 112)),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["adaptive-lre", "boosted-lre", "ensemble"])
@pytest.mark.parametrize("case", AWKWARD)
def test_galleries_that_break_the_papers_assumptions(case, method):
    gallery = AWKWARD[case]
    model = trained(gallery, method, **({} if method == "ensemble" else {"dimensions": 50}))
    unseen, enrolled, black = model.identify([generated_face(0, 99), gallery["person-0"][0], BLACK])
    assert unseen.candidates[0].subject == enrolled.candidates[0].subject == "person-0"
    assert black.subject is None
    assert np.isfinite([candidate.score for candidate in black.candidates]).all()


def test_tiny_and_nearly_black_crops_are_ranked():
    model = train(generated_gallery(5, 4, size=(16, 16)))
    assert first(model, generated_face(2, 9, size=(16, 16))) == "person-2"
    assert first(train(generated_gallery(5)), generated_face(3, 9) // 20) == "person-3"


def test_many_photos_do_not_draw_other_peoples_probes(orl, orl_gallery):
    even = {name: faces[:1] for name, faces in orl_gallery.items()}
    crowded = even | {f"s{k}": [orl_face(orl, k, n) for n in range(1, 11)] for k in range(21, 31)}
    probes = [(name, face) for name, faces in orl_gallery.items() for face in faces[1:]]
    model = train(crowded)
    wrong = [found for name, face in probes if (found := first(model, face)) != name]
    assert len(wrong) < 0.35 * len(probes)
    assert sum(found not in even for found in wrong) <= 0.6 * len(wrong)


@pytest.mark.parametrize(("top", "bottom"), [(0.3, 0.55), (0.6, 1)])
def test_weight_leaves_a_cover(orl, orl_model, top, bottom):
    face = orl_face(orl, 2, 8)
    bare, hidden = orl_model.identify([face, covered(face, top, bottom)])
    _, y, _, height = hidden.patches.boxes.T
    under = (y >= top) & (y + height <= bottom + 1e-9)
    assert hidden.subject == "s2"
    assert hidden.patches.gfc[under].mean() < 0.4 < 0.7 < bare.patches.gfc[under].mean()
    assert hidden.patches.weight[under].sum() < 0.5 * bare.patches.weight[under].sum()
    assert bare.occlusion < 0.1
    assert hidden.occlusion == pytest.approx(bottom - top, abs=0.15)


@pytest.mark.parametrize("method", ["adaptive-lre", "ensemble"])
def test_a_seed_fixes_the_model(method):
    same, again, other = (
        trained(generated_gallery(9), method, seed=seed).engine.arrays() for seed in (1, 1, 2)
    )
    assert all(np.array_equal(same[name], again[name]) for name in same)
    assert not np.array_equal(same["shared.unrelated"], other["shared.unrelated"])


def test_the_cvxpy_solver_trains_the_same_weights():
    gallery = generated_gallery(6, 3)
    fast, reference = (
        trained(gallery, "lre", solver=solver, budgets=[10], dimensions=6).report.details
        for solver in ("newton", "cvxpy")
    )
    assert fast["log_loss"] == pytest.approx(reference["log_loss"], abs=1e-4)


@pytest.mark.parametrize("method", ["adaptive-lre", "ensemble"])
def test_people_added_one_at_a_time_score_as_if_they_had_been_there(method):
    gallery = generated_gallery(12, 3) | generated_gallery(4, 2)
    whole = trained(gallery, method)
    grown = whole.updated(dict.fromkeys(gallery, ()))
    for name in reversed(gallery):
        grown = grown.updated({name: gallery[name], "passing": [generated_face(50)]})
    grown = grown.updated({"passing": []})
    probes = [generated_face(person, 9) for person in (0, 7)]
    assert grown.subjects == whole.subjects[::-1]
    assert grown.score(probes).match[:, ::-1] == pytest.approx(whole.score(probes).match, abs=0.01)


def test_a_removed_person_is_in_none_of_the_arrays():
    model = train(generated_gallery(9))
    gone = model.engine.arrays()["block0.sketch"][4].tobytes()
    remaining = model.updated({"person-4": []}).engine.arrays()
    assert remaining["block0.bases"].size == model.engine.arrays()["block0.bases"].size * 8 / 9
    assert not any(gone in array.tobytes() for array in remaining.values())


def test_a_large_gallery_scores_a_shortlist_that_holds_covered_faces_too(tmp_path):
    people = Shortlist().beyond + 44
    save_model(draft(generated_gallery(people, 1), input="crop"), tmp_path / "model")
    model = load_model(tmp_path / "model")
    probes = [covered(generated_face(person, 9), 0.55, 1) for person in range(0, people, 10)]
    assert np.isfinite(model.score(probes).match).sum(axis=1).max() < people / 2
    assert [first(model, probe) for probe in probes] == list(model.subjects[::10])


@pytest.fixture(scope="module")
def aligned(orl, vision):
    def aligned(person, shot):
        photo = encoded(photo_of(orl_face(orl, person, shot)))
        return vision.read_probe(photo, "photo")[0].sample

    return aligned


@pytest.fixture(scope="module")
def gallery(aligned):
    return {f"s{k}": [aligned(k, shot) for shot in (1, 2)] for k in range(1, 5)}


def test_its_share_falls_under_a_cover(aligned, gallery, vision):
    model = train(gallery, input="photo", vision=vision)
    face = aligned(2, 7)
    bare, hidden, stranger = model.identify([face, covered(face, 0.6, 1), aligned(30, 1)])
    assert (bare.subject, hidden.subject, stranger.subject) == ("s2", "s2", None)
    assert 0 < hidden.embedding_weight < bare.embedding_weight
    assert hidden.embedding_weight + hidden.patches.weight.sum() == pytest.approx(1, abs=1e-5)


def test_an_earlier_model_spares_embedding_and_changes_nothing(gallery, vision):
    never_embeds = replace(vision, embedder=replace(vision.embedder, network=None))

    before = train(gallery, input="photo", vision=vision)
    after = train(gallery, input="photo", vision=never_embeds, previous=before)
    ours, theirs = before.engine.arrays(), after.engine.arrays()
    assert all(np.array_equal(ours[name], theirs[name]) for name in ours)


def test_only_the_ensemble_uses_it_and_only_on_faces(orl_gallery, vision):
    few = dict(list(orl_gallery.items())[:3])
    rng = np.random.default_rng(0)
    noise = {name: list(rng.integers(256, size=(3, 32, 32), dtype=np.uint8)) for name in "ab"}
    assert train(few, vision=vision).embedding == "sface"
    assert train(few, "adaptive-lre", {"patches": 20}, vision=vision).embedding is None
    assert train(noise, vision=vision).embedding is None

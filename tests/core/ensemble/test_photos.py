"""The decision on ORL's faces as photos, which every clone has. Each floor leaves room for a few
probes to fall otherwise."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from patchface.models.training import draft, train
from patchface.vision import open_vision, spoiling
from tests.support.embeddings import sface_variant
from tests.support.faces import encoded, orl_face, photo_of

ENROLLED, UNSEEN, STRANGERS = (1, 2, 3, 4, 5), (6, 8, 10), range(31, 41)


@pytest.fixture(scope="module")
def faces(orl, request):
    @cache
    def of_shot(person, shot, by):
        found = request.getfixturevalue(by).read_probe(
            encoded(photo_of(orl_face(orl, person, shot))), "photo"
        )
        return [face.sample for face in found[:1]]

    def faces(people, shots, by="vision"):
        return {f"s{k}": [face for shot in shots for face in of_shot(k, shot, by)] for k in people}

    return faces


def shares_named(model, people, spoil=lambda face, rng: face):
    """Those named rightly, and those named at all."""
    rng = np.random.default_rng(0)
    probes = [(name, spoil(face, rng)) for name, own in people.items() for face in own]
    found = [answer.subject for answer in model.identify([face for _, face in probes])]
    right = [subject == name for subject, (name, _) in zip(found, probes, strict=True)]
    return np.mean(right), np.mean([subject is not None for subject in found])


@pytest.fixture(scope="module")
def office(faces, vision):
    return train(faces(range(1, 21), ENROLLED), input="photo", vision=vision)


@pytest.mark.parametrize(
    ("spoil", "least"),
    [
        (lambda face, rng: face, 0.98),
        (spoiling.mask, 0.85),
        (spoiling.sunglasses, 0.85),
        (spoiling.dark, 0.7),
    ],
)
def test_an_office_names_its_people_and_not_strangers(office, faces, spoil, least):
    assert shares_named(office, faces(range(1, 21), UNSEEN), spoil)[0] >= least
    assert shares_named(office, faces(STRANGERS, (*ENROLLED, *UNSEEN)), spoil)[1] <= 0.025


def test_without_weights_households_name_most_of_their_people(faces, haar_vision):
    known, strangers = [], []
    for people in ((1, 2), (3, 4, 5), (6, 7, 8, 9), (11, 12, 13, 14, 15)):
        model = train(faces(people, ENROLLED, "haar_vision"), input="photo", vision=haar_vision)
        known.append(shares_named(model, faces(people, UNSEEN, "haar_vision"))[0])
        strangers.append(shares_named(model, faces(STRANGERS, UNSEEN, "haar_vision"))[1])
    assert np.mean(known) >= 0.7
    assert np.mean(strangers) <= 0.02


@pytest.mark.parametrize("others", [(), (3, 4, 5)])
@pytest.mark.parametrize("make", [train, draft])
def test_a_second_name_for_one_face_costs_neither_name(faces, vision, make, others):
    gallery = faces([2, *others], (1, 2, 3)) | {"again": faces([2], (4, 5))["s2"]}
    model = make(gallery, input="photo", vision=vision)
    for face in faces([2], UNSEEN)["s2"]:
        assert model.identify([face])[0].subject in ("s2", "again")
        assert model.verify(face, "s2").verified and model.verify(face, "again").verified


@pytest.mark.parametrize("spoil", [spoiling.sunglasses, spoiling.mask, spoiling.smeared])
def test_one_person_enrolled_in_a_state_does_not_draw_strangers_in_it(office, faces, spoil):
    def alike(face, _=None):
        return spoil(face, np.random.default_rng(1))

    model = office.updated({"s25": [alike(face) for face in faces([25], (1, 2))["s25"]]})
    assert shares_named(model, faces(STRANGERS, (*ENROLLED, *UNSEEN)), alike)[1] <= 0.025
    if spoil is not spoiling.smeared:
        assert shares_named(model, faces([25], UNSEEN), alike)[0] == 1


def test_the_background_has_no_weight(office, faces):
    patches = office.identify(faces([1], [6])["s1"])[0].patches
    x, y = (patches.boxes[:, :2] + patches.boxes[:, 2:] / 2).T
    corners = (np.abs(x - 0.5) > 0.35) & (np.abs(y - 0.5) > 0.35)
    assert corners.any() and not patches.weight[corners].any()


def test_occlusion_is_near_the_covered_share_of_the_face(office, faces):
    oval = cv2.ellipse(np.zeros((112, 112), np.uint8), (56, 63), (42, 54), 0, 0, 360, 1, -1) > 0
    errors = []
    for seed, (face,) in enumerate(faces(range(1, 21), [6]).values()):
        for spoil in (lambda face, rng: face, spoiling.mask, spoiling.sunglasses):
            shown = spoil(face, np.random.default_rng(seed))
            truth = (shown != face).any(axis=2)[oval].mean()
            errors.append(abs(office.identify([shown])[0].occlusion - truth))
    assert np.mean(errors) < 0.07


def test_only_a_turned_head_is_embedded_twice(faces, vision, shared_data):
    seen = []

    def counting(images):
        seen.append(len(images))
        return vision.embedder.embed(images)

    watched = replace(vision, embedder=replace(vision.embedder, network=lambda: counting))
    model = train(faces([1, 2, 3], ENROLLED), input="photo", vision=watched)

    def embeddings(face):
        seen.clear()
        model.identify([face])
        return sum(seen)

    (known,), (stranger,) = faces([2, 33], [6]).values()
    assert embeddings(known) == embeddings(stranger) == 1
    profile = (shared_data / "cfp/100/profile-01.jpg").read_bytes()
    assert embeddings(vision.read_probe(profile, "photo")[0].sample) == 2


def test_the_report_finds_several_photos_of_a_stranger_under_a_name(faces, vision):
    gallery = faces(range(1, 7), ENROLLED)
    gallery["s3"] += faces([33], (1, 2, 3))["s33"]
    report = train(gallery, input="photo", vision=vision).report
    assert sorted((each.subject, each.sample) for each in report.suspects) == [
        ("s3", n) for n in (5, 6, 7)
    ]


def test_the_papers_methods_take_its_settings_for_the_wild_on_photos(faces, vision):
    gallery = faces(range(1, 4), (1, 2))
    on_photos = train(gallery, "adaptive-lre", {"patches": 20}, input="photo", vision=vision)
    assert (on_photos.params.whiten, on_photos.params.face_size) == (True, 32)
    assert on_photos.identify(gallery["s1"])[0].occlusion is None
    assert not train(gallery, "adaptive-lre", {"patches": 20}).params.whiten
    assert not train(gallery, "lre", {"patches": 20, "whiten": False}, input="photo").params.whiten


@pytest.mark.parametrize(("length", "offset"), [(512, 0), (96, 3)])
def test_a_users_own_embedding_is_calibrated(faces, weights, tmp_path, length, offset):
    """The calibration uses ORL too, so this shows the mechanism. A test on LFW shows the rates."""
    own = open_vision(weights, sface_variant(weights, tmp_path / "own.onnx", length, offset))
    for people in ([1], range(1, 11)):
        model = train(faces(people, ENROLLED[:2]), input="photo", vision=own)
        assert (model.embedding, model.embedding_id) == ("own.onnx", own.embedding_id)
        assert shares_named(model, faces(STRANGERS, UNSEEN))[1] == 0
    assert shares_named(model, faces(people, UNSEEN))[0] >= 0.9

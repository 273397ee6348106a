"""What lets a gallery grow beyond memory: lazy reading, kept views, and erasure in place."""

import weakref
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pytest

from patchface.ensemble.views import views_of
from patchface.errors import InputError
from patchface.models.artifact import load_model, save_model
from patchface.models.training import draft, train
from tests.support.drawn import drawn_photo
from tests.support.faces import encoded, generated_face, generated_gallery


class Unread(Sequence):
    """Makes a person's face anew on each reading, and counts how many are in memory at once."""

    def __init__(self, person, alive, peaks):
        self.person, self.alive, self.peaks = person, alive, peaks

    def __len__(self):
        return 1

    def __getitem__(self, index):
        face = generated_face(self.person, range(1)[index]).copy()
        self.alive[id(face)] = face
        self.peaks.append(len(self.alive))
        return face


def same_arrays(first, second):
    ours, theirs = first.engine.arrays(), second.engine.arrays()
    return ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)


def test_a_gallery_is_never_in_memory_at_once_and_nor_is_its_model(tmp_path, monkeypatch):
    monkeypatch.setattr("patchface.lre.left_out.MOST_PROBES", 20)
    alive, peaks = weakref.WeakValueDictionary(), []
    gallery = {str(person): Unread(person, alive, peaks) for person in range(600)}
    model = train(gallery, params={"learn": False}, scratch=tmp_path)
    assert max(peaks) < 0.6 * len(gallery)
    assert not any(block.bases.flags.writeable for block in model.engine.scorer.roster.blocks)
    assert list(tmp_path.iterdir()) == []
    assert model.identify([generated_face(555, 9)])[0].candidates[0].subject == "555"


@pytest.mark.parametrize("method", ["ensemble", "lre"])
def test_a_scratch_folder_changes_no_number(method, tmp_path):
    gallery = generated_gallery(5, 3) | generated_gallery(2, 1)
    params = {"patches": 20} if method == "lre" else {}
    assert same_arrays(*(train(gallery, method, params, scratch=at) for at in (None, tmp_path)))


def test_a_bad_sample_is_still_refused():
    with pytest.raises(InputError, match="An image must be"):
        train(generated_gallery(3, 2) | {"bad": [generated_face(9), np.zeros(5)]})


def test_a_person_whom_nothing_was_learned_from_leaves_no_trace(tmp_path, monkeypatch):
    monkeypatch.setattr("patchface.lre.panel.MOST_PEOPLE", 9)
    gallery = generated_gallery(12, 3)
    taught = train(gallery).learned_from
    assert len(taught) == 9
    gone = next(name for name in gallery if name not in taught)

    # Whether they looked like themselves or like somebody else, the same numbers remain.
    twin = train(gallery | {gone: [generated_face(int(taught[0][7:]), n) for n in (7, 8, 9)]})
    assert gone in twin.report.model_dump_json()
    save_model(twin.updated({gone: []}), tmp_path / "model")
    assert gone.encode() + b'"' not in (tmp_path / "model").read_bytes()
    erased = load_model(tmp_path / "model")
    assert erased.learned_from == taught
    assert same_arrays(erased, train(gallery).updated({gone: []}))


def test_other_methods_learn_from_everybody():
    assert train(generated_gallery(3, 2), "nn").learned_from is None


@pytest.fixture(scope="module")
def photos(vision):
    def aligned(person, shot):
        return vision.read_probe(encoded(drawn_photo(person, shot)), "photo")[0].sample

    return {"ann": [aligned(0, shot) for shot in range(5)], "bob": [aligned(1, 0)]}


def counting(vision):
    asked = []

    def network(faces):
        asked.extend(faces)
        return vision.embedder.network()(faces)

    return replace(vision, embedder=replace(vision.embedder, network=lambda: network)), asked


def test_kept_views_spare_all_embedding_and_change_nothing(photos, vision):
    views = {name: views_of(faces, vision) for name, faces in photos.items()}
    counted, asked = counting(vision)
    spared = draft({"ann": photos["ann"]}, input="photo", vision=counted, views=views)
    spared = spared.updated({"bob": photos["bob"]}, views)
    assert not asked
    plain = draft({"ann": photos["ann"]}, input="photo", vision=vision)
    assert same_arrays(spared, plain.updated({"bob": photos["bob"]}))


def test_only_the_missing_views_are_made(photos, vision):
    faces, (counted, asked) = photos["ann"], counting(vision)
    whole = views_of(faces, counted, views_of(faces[:4], vision))
    assert len(asked) == 1
    assert whole == views_of(faces, vision)


def test_foreign_and_damaged_views_are_passed_over(photos, vision):
    faces, (counted, asked) = photos["bob"], counting(vision)
    other = replace(vision, embedder=replace(vision.embedder, id="another"))
    (own,) = views_of(faces, vision)
    assert views_of(faces, counted, [*views_of(faces, other), own[:-3], b""]) == [own]
    assert len(asked) == 4

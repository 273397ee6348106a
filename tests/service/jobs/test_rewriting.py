"""Erasure without a training. The panel is made small, so that most people are outside it."""

import random

import numpy as np
import pytest

from patchface.lre import panel
from patchface.models.artifact import load_model
from patchface_service.jobs import training
from tests.support.faces import generated_face
from tests.support.jobs import ask, clean, due, run
from tests.support.service import enrol, files_holding, gallery_state, in_process, ok, ranked

SIZE, PEOPLE = (32, 28), 12


def face(person, shot):
    return generated_face(person, shot, SIZE)


def name_of(person):
    return f"person-{person}-of-twelve"


@pytest.fixture
def http(tmp_path, no_weights, monkeypatch):
    monkeypatch.setattr(panel, "MOST_PEOPLE", 3)
    with in_process(tmp_path, no_weights, run_jobs=False) as client:
        ok(client.put("/galleries/default", json={"input": "crop"}))
        for person in range(PEOPLE):
            enrol(client, name_of(person), face(person, 0), face(person, 1))
        run(client, ask(client, "ensemble"))
        yield client


def active(http):
    return load_model(http.app.state.service.artifacts.path(gallery_state(http)["model"]))


def outside_the_panel(http):
    learned_from = active(http).learned_from
    return [person for person in range(PEOPLE) if name_of(person) not in learned_from]


def took_a_training(http):
    trained = []
    assert run(http, due(http), lambda: trained.append(True))["status"] == "succeeded"
    clean(http)
    assert not gallery_state(http)["erasing"]
    return bool(trained)


def samples_of(http, name):
    return [each["id"] for each in ok(http.get("/samples", params={"subject": name}))["samples"]]


def test_no_name_and_no_number_of_theirs_stays_and_nobody_else_changes(http, tmp_path):
    before, (gone, other, *_) = active(http), outside_the_panel(http)
    arrays = before.updated({n: [] for n in before.subjects if n != name_of(gone)}).engine.arrays()
    rest = before.updated({name_of(gone): []}).engine.arrays()
    pieces = {bytes(a.tobytes()[at : at + 16]) for a in arrays.values() for at in (0, 64, 640)}
    whole = b"".join(array.tobytes() for array in rest.values())
    theirs = [piece for piece in pieces if len(set(piece)) > 10 and piece not in whole]
    assert files_holding(tmp_path, *theirs)

    ok(http.delete(f"/subjects/{name_of(gone)}"))
    assert not took_a_training(http)
    assert files_holding(tmp_path, name_of(gone), *theirs) == []
    assert set(active(http).subjects) == set(before.subjects) - {name_of(gone)}
    assert ranked(http, face(other, 5))[0] == name_of(other)
    (version,) = ok(http.get("/models"))["models"]
    assert (version["active"], version["report"]["people"]) == (True, PEOPLE - 1)


def test_it_takes_in_every_other_change_under_todays_names(http):
    before, (gone, first, second, *_) = active(http), outside_the_panel(http)
    teacher = before.learned_from[0]
    for old, new in [(name_of(first), name_of(gone)), (name_of(second), name_of(first))]:
        if new == name_of(gone):
            ok(http.delete(f"/subjects/{new}"))
        ok(http.patch(f"/subjects/{old}", json={"name": new}))
    ok(http.patch(f"/subjects/{teacher}", json={"name": "renamed"}))
    enrol(http, "newcomer", face(40, 0))
    assert not took_a_training(http)

    model, truth = active(http), {first: name_of(gone), second: name_of(first), 40: "newcomer"}
    for person, name in truth.items():
        assert model.identify([face(person, 0)])[0].candidates[0].subject == name
        assert ranked(http, face(person, 0))[0] == name
    assert set(model.learned_from) == {"renamed", *before.learned_from[1:]}


@pytest.mark.parametrize("way", ["person", "sample", "merged"])
def test_what_the_shared_parts_were_learned_from_takes_a_training(http, way):
    name, (gone, other, *_) = active(http).learned_from[0], outside_the_panel(http)
    ok(http.delete(f"/subjects/{name_of(gone)}"))
    assert not took_a_training(http)
    if way == "merged":
        ok(http.patch(f"/subjects/{name}", json={"name": name_of(other), "merge": True}))
        name = name_of(other)
    ok(
        http.delete(
            f"/samples/{samples_of(http, name)[0]}" if way == "sample" else f"/subjects/{name}"
        )
    )
    assert took_a_training(http)


def test_a_long_training_outlasts_the_erasure_of_what_it_has_yet_to_read(
    http, tmp_path, monkeypatch
):
    def erase():
        ok(http.delete(f"/subjects/{name_of(gone)}"))
        ok(http.delete(f"/samples/{samples_of(http, name_of(halved))[0]}"))

    monkeypatch.setattr(training, "RESTART_SECONDS", 0)
    gone, halved, *_ = outside_the_panel(http)
    assert run(http, ask(http, "ensemble"), erase)["warnings"] == []
    assert name_of(gone) not in ranked(http, face(gone, 0))
    assert not took_a_training(http)
    assert files_holding(tmp_path, name_of(gone)) == []
    model, probe = active(http), [face(halved, 5)]
    expected = model.updated({name_of(halved): [face(halved, 1)]})
    matches = [m.score(probe).match[0, m.position(name_of(halved))] for m in (model, expected)]
    np.testing.assert_allclose(*matches, atol=1e-4)


def test_a_walk_of_changes_leaves_the_model_with_todays_people(http, tmp_path):
    chance, people, erased = random.Random(0), {name_of(n): n for n in range(PEOPLE)}, []
    for step in range(6):
        gone, renamed = chance.sample(sorted(people), 2)
        ok(http.patch(f"/subjects/{renamed}", json={"name": f"renamed-{step}."}))
        ok(http.delete(f"/subjects/{gone}"))
        enrol(http, f"newcomer-{step}.", face(20 + step, 0))
        people |= {f"renamed-{step}.": people.pop(renamed), f"newcomer-{step}.": 20 + step}
        del people[gone]
        erased.append(gone)
        took_a_training(http)
        assert files_holding(tmp_path, *erased) == []
        assert set(active(http).subjects) == people.keys()
        assert all(ranked(http, face(person, 0))[0] == name for name, person in people.items())

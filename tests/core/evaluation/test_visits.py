from dataclasses import replace

import numpy as np

from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.datasets import DataSet
from patchface.evaluation.items import Item
from patchface.evaluation.visits import frames_of
from tests.support.faces import orl_face, photo_of

VISITS = PROTOCOLS["lfw-visits"]


def photos(orl, person, shots):
    faces = (photo_of(orl_face(orl, person, shot)) for shot in range(1, shots + 1))
    return [Item(str(person), f"{n}.png", face, central=True) for n, face in enumerate(faces)]


def test_a_visit_is_spoilt_afresh_in_each_frame_and_starts_with_the_single_frame(orl):
    one, six = (condition.of(photos(orl, 1, 1))[0] for condition in VISITS.conditions.values())
    frames = [frame.values() for frame in frames_of(six)]
    assert len({frame.tobytes() for frame in frames}) == 6
    assert np.array_equal(frames[0], one.values())


def test_visits_are_followed_and_identified(orl, weights):
    people = {str(person): photos(orl, person, 6) for person in (2, 5, 10)}
    data = DataSet(people, strangers={str(person): photos(orl, person, 1) for person in (21, 22)})
    protocol = replace(VISITS, load=lambda _: data, people=3).only(["6-frame"])
    result = Evaluator(orl, weights=weights).evaluate(protocol, seeds=1).sets["6-frame"]
    assert (result.probes, result.strangers) == (6, 2)
    assert (result.full["rank1"].runs, result.full["fpir"].runs) == ([100], [0])

import random

import pytest

from patchface_service.errors import ConflictError
from patchface_service.galleries import directory
from patchface_service.galleries.directory import Directory


def test_it_agrees_with_a_plain_dict_and_leaves_its_earlier_selves_alone(monkeypatch):
    monkeypatch.setattr(directory, "MOST_RECENT", 5)
    chance, names, plain, history = random.Random(0), Directory(), {}, []
    for step in range(200):
        ids = chance.sample("abcdefghijklmnop", chance.randint(1, 3))
        changes = {id: chance.choice([None, f"Name {step}{id}"]) for id in ids}
        names = names.changed(changes.items())
        plain = {id: name for id, name in (plain | changes).items() if name}
        history.append((names, plain))
    everyone = {name for _, plain in history for name in plain.values()}
    for names, plain in history:
        assert dict(names) == plain
        found = {id: name for name in everyone if (id := names.id_of(name.upper()))}
        assert found == plain


def test_two_people_may_swap_names_or_differ_only_by_case():
    names = Directory().changed([("1", "Ada"), ("2", "ada")]).changed([("1", "ada"), ("2", "Ada")])
    assert (names.id_of("ada"), names.id_of("Ada")) == ("1", "2")
    with pytest.raises(ConflictError):
        names.id_of("ADA")

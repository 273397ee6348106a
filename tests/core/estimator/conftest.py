import pytest

from tests.support.faces import orl_face, photo_of


@pytest.fixture(autouse=True)
def _never_the_machines_weights(monkeypatch, no_weights):
    monkeypatch.setenv("PATCHFACE_WEIGHTS", str(no_weights))


@pytest.fixture(scope="session")
def photo(orl):
    return lambda person, shot: photo_of(orl_face(orl, person, shot))

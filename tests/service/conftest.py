import uuid

import pytest

from tests.support.faces import generated_gallery
from tests.support.service import enrol, in_process, ok


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("service") / "home"


@pytest.fixture(scope="module")
def app_client(home, no_weights):
    """One service for a module, so that its training process starts once."""
    with in_process(home, no_weights) as client:
        yield client


@pytest.fixture
def new_gallery(app_client):
    """Makes a gallery, and points `app_client` at it until the test ends."""

    def create(input):
        name = uuid.uuid4().hex
        ok(app_client.put(f"/galleries/{name}", json={"input": input}))
        app_client.params = {"gallery": name}
        return app_client

    yield create
    app_client.params = {}


@pytest.fixture
def crops(new_gallery):
    """A client of an untrained gallery of person-0 to person-3, with three shots each."""
    http = new_gallery("crop")
    for name, faces in generated_gallery(people=4, shots=3).items():
        enrol(http, name, *faces)
    return http

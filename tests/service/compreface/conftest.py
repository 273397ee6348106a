import pytest

from tests.support.faces import encoded, orl_face, photo_of
from tests.support.service import ServerProcess, ok


@pytest.fixture(scope="session", params=["no_weights", "weights"])
def running(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("compreface") / "home"
    with ServerProcess(home, request.getfixturevalue(request.param)) as server:
        yield server


@pytest.fixture
def server(running):
    """With an empty default gallery."""
    ok(running.http.delete("/galleries/default"))
    return running


@pytest.fixture
def photo(orl):
    """photo(1, 5, shot=3) is a JPEG of ORL's people 1 and 5."""

    def take(*people, shot=1, scale=1.5):
        faces = (orl_face(orl, person, shot) for person in people)
        return encoded(photo_of(*faces, scale=scale), "JPEG", quality=95)

    return take

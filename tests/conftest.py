import os
from pathlib import Path

import pytest

from patchface.vision import open_vision
from patchface.vision.orl import fetch_orl
from patchface.vision.weights import has_weights

CHECKOUT = Path(__file__).parent.parent

# Your own settings could point the tests at a real database.
for name in [name for name in os.environ if name.startswith("PATCHFACE_")]:
    del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def scratch_cache(tmp_path_factory):
    """An own embedding's calibration is kept in the user's cache folder."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def orl(tmp_path_factory):
    """Real faces on any machine: s1 to s40, each with 1.png to 10.png, 112x92 and grey."""
    return fetch_orl(tmp_path_factory.mktemp("faces") / "orl")


@pytest.fixture(scope="session")
def shared_data():
    """The larger public sets, where they lie beside the checkout."""
    folder = CHECKOUT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is absent")
    return folder


@pytest.fixture(scope="session")
def weights():
    folder = CHECKOUT / ".cache" / "weights"
    if not has_weights(folder):
        pytest.skip("the weights are absent; .ci/fetch_test_weights.py gets them")
    return folder


@pytest.fixture(scope="session")
def no_weights(tmp_path_factory):
    return tmp_path_factory.mktemp("no-weights")


@pytest.fixture(scope="session")
def vision(weights):
    """YuNet and SFace."""
    return open_vision(weights)


@pytest.fixture(scope="session")
def haar_vision(no_weights):
    return open_vision(no_weights)


@pytest.fixture(params=["vision", "haar_vision"])
def any_vision(request):
    return request.getfixturevalue(request.param)

import hashlib
from dataclasses import replace

import pytest

from patchface.errors import MissingWeightsError
from patchface.vision import open_vision, weights
from patchface.vision.weights import SFACE, YUNET, pull_weights
from tests.support.hub import socks_proxy_to, stand_in_hub

CONTENT = b"stands in for a network"
FILE = replace(YUNET, sha256=hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(weights, "WEIGHT_FILES", (FILE,))
    with stand_in_hub({FILE.name: CONTENT}) as hub:
        yield hub


def test_a_file_is_downloaded_once_and_again_when_damaged(hub, tmp_path):
    folder = tmp_path / "new" / "weights"
    pull_weights(folder)
    hub.requests.clear()
    pull_weights(folder)
    assert (FILE.read(folder), hub.requests) == (CONTENT, [])
    (folder / FILE.name).write_bytes(b"rot")
    pull_weights(folder)
    assert [path.read_bytes() for path in folder.iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    "faults", [{"HEAD": [429, 429]}, {"GET": [429]}, {"GET": ["stall"]}, {"GET": ["cut"]}]
)
def test_a_passing_fault_is_waited_out(hub, tmp_path, monkeypatch, faults):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT", 1)
    hub.faults = faults
    pull_weights(tmp_path)
    assert FILE.read(tmp_path) == CONTENT
    assert not any(faults.values())


def test_the_users_token_is_sent(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    pull_weights(tmp_path)
    assert {headers["authorization"] for headers in hub.requests} == {"Bearer made-up"}


@pytest.mark.parametrize(
    ("faults", "cause"), [({"HEAD": [403] * 9}, "403"), ({"GET": ["wrong"]}, "SHA-256")]
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(hub, tmp_path, faults, cause):
    hub.faults = faults
    with pytest.raises(MissingWeightsError, match=cause):
        pull_weights(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_hub_that_is_down_is_not_waited_for(hub, tmp_path, monkeypatch):
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("It waited."))
    with pytest.raises(MissingWeightsError, match="refused"):
        pull_weights(tmp_path)


def test_a_socks_proxy_is_used(hub, tmp_path, monkeypatch):
    with socks_proxy_to(hub) as proxy:
        monkeypatch.delenv("no_proxy")
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        pull_weights(tmp_path)
    assert FILE.read(tmp_path) == CONTENT
    assert proxy.connections > 0


def test_offline_mode_asks_nobody(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(MissingWeightsError, match="HF_HUB_OFFLINE"):
        pull_weights(tmp_path)
    assert hub.requests == []


def test_a_wrong_file_in_a_named_folder_is_an_error_that_names_it(tmp_path):
    for file in (YUNET, SFACE):
        (tmp_path / file.name).write_bytes(CONTENT)
    with pytest.raises(MissingWeightsError, match=f"{YUNET.name} is damaged"):
        open_vision(tmp_path).warm()


def test_without_weights_vision_says_so_and_refuses_what_needs_them(haar_vision):
    assert (haar_vision.detector_name, haar_vision.embedding_name) == ("haar", None)
    assert "patchface weights pull" in haar_vision.notice
    for built_with in [("yunet", None), (None, "sface")]:
        with pytest.raises(MissingWeightsError, match="PATCHFACE_WEIGHTS"):
            haar_vision.as_built(*built_with)
    assert haar_vision.embedder is None


def test_a_model_built_without_weights_keeps_its_detector_once_they_arrive(vision):
    older = vision.as_built("haar", None)
    assert (older.detector_name, older.embedding_name) == ("haar", None)
    assert (vision.detector_name, vision.embedding_name, vision.notice) == ("yunet", "sface", None)

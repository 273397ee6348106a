import gc
import pickle
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pytest

from patchface.errors import ArtifactError, MissingWeightsError
from patchface.models.artifact import FORMAT_VERSION, load_model, save_model
from patchface.models.methods import METHODS
from patchface.models.training import train
from patchface.vision.networks import SFACE_ID
from tests.support.faces import generated_face, generated_gallery


@pytest.fixture(scope="module")
def model():
    return train(generated_gallery(3, 3), "adaptive-lre", {"patches": 10})


@pytest.fixture
def saved(model, tmp_path):
    save_model(model, tmp_path / "model.joblib")
    return tmp_path / "model.joblib"


@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_model_answers_and_grows_like_the_original(method, tmp_path):
    model = train(generated_gallery(4, 3), method, {"patches": 20} if "lre" in method else {})
    model = replace(model, subjects=("Zoë", "a/b", '"q"', "李"), origin={"revision": 7})
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    probes, change = [generated_face(1, 9)], {"new": [generated_face(8)], "Zoë": []}
    assert (loaded.subjects, loaded.origin) == (model.subjects, model.origin)
    assert (loaded.report, loaded.tail) == (model.report, model.tail)
    for ours, theirs in ((model, loaded), (model.updated(change), loaded.updated(change))):
        assert theirs.score(probes).ranking == pytest.approx(ours.score(probes).ranking, abs=1e-5)


def test_the_file_is_plain_joblib_and_private(saved):
    content = joblib.load(saved)
    assert all(type(array) is np.ndarray for array in content["arrays"].values())
    assert saved.stat().st_mode & 0o777 == 0o600
    assert [path.name for path in saved.parent.iterdir()] == ["model.joblib"]


def test_the_arrays_are_mapped(saved):
    assert not load_model(saved).engine.roster.blocks[0].bases.flags.writeable


def test_truncation_and_flipped_bits_are_caught(saved, model):
    whole, rng = saved.read_bytes(), np.random.default_rng(0)
    for length in (0, 1, 40, len(whole) // 2, len(whole) - 1):
        saved.write_bytes(whole[:length])
        with pytest.raises(ArtifactError, match="damaged"):
            load_model(saved)
    bases = whole.index(model.engine.arrays()["block0.bases"].tobytes())
    for position in (whole.index(b"person-1"), *(bases + rng.integers(900, size=5))):
        damaged = bytearray(whole)
        damaged[position] ^= 1
        saved.write_bytes(damaged)
        with pytest.raises(ArtifactError, match="damaged"):
            load_model(saved)


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    "write",
    [
        lambda trap, path: path.write_bytes(pickle.dumps(trap)),
        lambda trap, path: joblib.dump({"arrays": {"x": np.array([trap], object)}}, path),
        lambda trap, path: joblib.dump(trap, path, compress=3),
        lambda trap, path: joblib.dump({"weights": np.ones(3)}, path),
    ],
)
def test_a_foreign_file_is_refused_and_runs_nothing(write, tmp_path):
    write(Touches(tmp_path / "ran"), tmp_path / "foreign")
    with pytest.raises(ArtifactError, match="not a patchface model"):
        load_model(tmp_path / "foreign")
    assert not (tmp_path / "ran").exists()


def test_a_newer_format_asks_for_an_upgrade(saved):
    joblib.dump(joblib.load(saved) | {"patchface_format": FORMAT_VERSION + 1}, saved)
    with pytest.raises(ArtifactError, match="Upgrade"):
        load_model(saved)


def test_a_large_file_is_mapped_once_and_a_small_one_holds_no_descriptor(saved, tmp_path):
    save_model(train(generated_gallery(9, 2)), tmp_path / "large")
    held, counts = [], [len(list(Path("/dev/fd").iterdir()))]
    for path in (saved, tmp_path / "large"):
        gc.collect()
        counts[-1] = len(list(Path("/dev/fd").iterdir()))
        held.append(load_model(path))
        counts.append(len(list(Path("/dev/fd").iterdir())))
    assert np.diff(counts).tolist() == [0, 1]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ArtifactError, match="nowhere"):
        load_model(tmp_path / "nowhere")


def test_a_model_never_runs_without_its_embedding(model, tmp_path, haar_vision):
    save_model(replace(model, embedding="sface", embedding_id=SFACE_ID), tmp_path / "model")
    with pytest.raises(MissingWeightsError, match="weights pull"):
        load_model(tmp_path / "model", haar_vision)

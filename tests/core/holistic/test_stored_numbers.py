"""A saved model keeps its answers when a later release changes a default."""

from dataclasses import MISSING, fields, is_dataclass

import numpy as np
import pytest

from patchface.baselines.blocks import BlockEngine, BlockSrcEngine, DefEngine, Grid
from patchface.baselines.lrc import LrcEngine
from patchface.baselines.nfl import NflEngine
from patchface.baselines.nn import NnEngine
from patchface.holistic.descriptors import Describer
from patchface.holistic.engine import HolisticEngine
from patchface.holistic.gradients import Gradients
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from patchface.sparse.algorithms import Bounds
from patchface.sparse.dictionary import Coding
from patchface.sparse.mct import MctEngine
from patchface.sparse.schemes import Schemes
from patchface.sparse.src import SrcEngine
from tests.service.storage.make_format1 import FIXTURE
from tests.support.faces import generated_face, generated_gallery

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PARTS = [Gradients, Describer, Grid, Coding, Schemes, Bounds]  # before the engines that hold them
ENGINES = [HolisticEngine, NnEngine, NflEngine, LrcEngine, SrcEngine, MctEngine]
ENGINES += [BlockEngine, DefEngine, BlockSrcEngine]
GALLERY = generated_gallery(people=3, shots=3)
PROBES = [generated_face(person, 9) for person in range(4)]


def halved(default):
    if is_dataclass(default):
        return type(default)()
    if isinstance(default, tuple):
        return default[:1]
    return default and type(default)(default / 2)


def halve_every_default(monkeypatch):
    for kind in PARTS + ENGINES:
        if "__init__" not in vars(kind):
            continue
        stored = [each for each in fields(kind) if each.metadata and each.default is not MISSING]
        defaults = {each.name: halved(each.default) for each in stored}
        names = [each.name for each in fields(kind)][-len(kind.__init__.__defaults__) :]
        old = dict(zip(names, kind.__init__.__defaults__, strict=True))
        monkeypatch.setattr(kind.__init__, "__defaults__", tuple((old | defaults).values()))
        for name, default in defaults.items():
            monkeypatch.setattr(kind, name, default)


def answers(model):
    """Also after an enrolment, which prepares the gallery again."""
    scores = [each.score(PROBES) for each in (model, model.updated({"new": PROBES[3:]}))]
    return np.concatenate([np.hstack([each.ranking, each.match]) for each in scores], axis=1)


@pytest.mark.parametrize(
    ("method", "params"),
    [
        *((method, {}) for method in ("nn", "nfl", "lrc", "src", "mct", "def", "block-src")),
        ("lrc", {"features": "pixels"}),
        ("mct", {"features": "pixels", "scheme": "noise"}),
        ("mct", {"features": "pixels", "scheme": "neighbours", "form": "alm"}),
    ],
    ids=str,
)
def test_changed_defaults_reach_new_models_and_no_saved_one(method, params, tmp_path, monkeypatch):
    model = train(GALLERY, method, params)
    before = answers(model)
    save_model(model, tmp_path / "model")
    halve_every_default(monkeypatch)
    assert np.array_equal(answers(load_model(tmp_path / "model")), before)
    assert not np.array_equal(answers(train(GALLERY, method, params)), before)


def test_changed_defaults_reach_no_model_of_format_1(monkeypatch):
    (file,) = [file for file in FIXTURE.glob("models/*") if load_model(file).method == "mct"]
    before = answers(load_model(file))
    halve_every_default(monkeypatch)
    assert np.array_equal(answers(load_model(file)), before)

from dataclasses import dataclass

import numpy as np

from patchface.ensemble import gradients
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from patchface.stored import pack, stored, unpack
from tests.support.faces import generated_face, generated_gallery


@dataclass(frozen=True)
class Inner:
    sides: tuple[int, ...] = stored("sides", (3, 4))


@dataclass(frozen=True)
class Before:
    values: np.ndarray = stored("values")
    absent: Inner | None = stored("absent")
    present: Inner | None = stored("present")
    gain: float = stored("gain", 0.5)


@dataclass(frozen=True)
class After:
    renamed: np.ndarray = stored("values")
    absent: Inner | None = stored("absent")
    present: Inner | None = stored("present")
    gain: float = stored("gain", 9.0)


def test_a_renamed_field_and_a_new_default_change_nothing_that_was_saved():
    found = unpack(After, pack(Before(np.arange(3), None, Inner())))
    assert (found.renamed.tolist(), found.absent, found.present, found.gain) == (
        [0, 1, 2],
        None,
        Inner(),
        0.5,
    )


def test_a_saved_ensemble_needs_none_of_todays_numbers(tmp_path, monkeypatch):
    model, probes = train(generated_gallery(9, 3)), [generated_face(2, 9), generated_face(30)]
    save_model(model, tmp_path / "model")
    monkeypatch.setattr("patchface.stored.FITTED", tmp_path / "nowhere")
    defaults = gradients.Gradients.__init__.__defaults__
    monkeypatch.setattr(gradients.Gradients.__init__, "__defaults__", (None,) * len(defaults))
    np.testing.assert_allclose(
        load_model(tmp_path / "model").score(probes).match, model.score(probes).match, atol=1e-4
    )

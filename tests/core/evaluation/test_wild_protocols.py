import numpy as np
import pytest

from patchface.evaluation import PROTOCOLS
from patchface.evaluation.catalogue import GROUPS
from patchface.evaluation.edits import Camera


def trials(protocol, folder):
    return list(protocol.trials(protocol.load(folder), seed=1))


@pytest.mark.parametrize(
    "name",
    [
        "cfp-1",
        "cfp-5",
        "mfr2",
        "lfw-women",
        "lfw-men",
        *(p.name for p in GROUPS["lookalike-conditions"]),
    ],
)
def test_no_probe_is_enrolled_and_no_stranger_is_known(shared_data, name):
    for trial in trials(PROTOCOLS[name], shared_data):
        enrolled = {item.name for own in trial.gallery.values() for item in own}
        for probes in trial.probes.values():
            assert probes.known and probes.strangers
            assert not enrolled & {item.name for item in probes.known}
            assert {item.person for item in probes.known} <= trial.gallery.keys()
            assert not {item.person for item in probes.strangers} & trial.gallery.keys()


def test_cfp_enrols_frontal_photos_of_two_thirds(shared_data):
    (trial,) = trials(PROTOCOLS["cfp-5"], shared_data)
    assert (len(trial.gallery), {len(own) for own in trial.gallery.values()}) == (133, {5})
    profile = trial.probes["profile"]
    assert (len(profile.known), len(profile.strangers)) == (133 * 4, 67 * 4)
    assert all("frontal" in item.name for own in trial.gallery.values() for item in own)


def test_the_night_camera_is_small_grey_and_dim():
    seen = Camera(40, shake=3, night=True)(
        np.full((250, 250, 3), 200, np.uint8), np.random.default_rng(0)
    )
    assert seen.shape == (83, 83) and seen.mean() == pytest.approx(120, abs=1)

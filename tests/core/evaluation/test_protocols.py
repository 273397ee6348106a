from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from patchface.evaluation import PROTOCOLS
from patchface.evaluation.catalogue import BANDS
from patchface.evaluation.edits import NoiseBlocks
from patchface.evaluation.items import Item

# People, enrolled images, and each probe set's known faces and strangers.
SIZES = {
    "yaleb-30": (38, 1140, [(1139, 0)]),
    "yaleb-blocks": (38, 1140, [(1139, 0)] * 7),
    "yaleb-20": (38, 760, [(1654, 0)]),
    "ar-disguise": (100, 799, [(600, 0)] * 3),
    "ar-13": (100, 1300, [(1299, 0)]),
    "ar-visits": (100, 700, [(699, 0)]),
    "ar-single": (100, 100, [(2499, 0)]),
    "ar-open": (70, 490, [(910, 389)]),
    "lfwa-2": (158, 316, [(1264, 0)]),
    "lfwa-5": (158, 790, [(790, 0)]),
    "lfwa-5-2": (158, 790, [(316, 0)]),
    "usps": (10, 7291, [(2007, 0)]),
    "orl-open": (30, 150, [(150, 100)]),
    "lfw-5": (158, 790, [(790, 600)]),
    "lfw-covered": (158, 790, [(790, 600)] * 3),
    "lfw-gallery-3": (3, 15, [(15, 600)] * 3),
    "lfw-enrol-eyes": (158, 790, [(790, 600)] * 2),
    "lfw-grown": (158, 790, [(790, 600)]),
}


def first_trial(name, folder, seed=0):
    protocol = PROTOCOLS[name]
    return next(protocol.trials(protocol.load(folder), seed))


def shots(items):
    return sorted({int(Path(item.name).stem[-2:]) for item in items})


@pytest.mark.parametrize("name", SIZES)
def test_a_protocol_has_its_sizes_and_never_probes_with_an_enrolled_image(shared_data, name):
    trial = first_trial(name, shared_data)
    enrolled = {item.name for items in trial.gallery.values() for item in items}
    sets = trial.probes.values()
    sizes = [(len(probes.known), len(probes.strangers)) for probes in sets]
    assert (len(trial.gallery), len(enrolled), sizes) == SIZES[name]
    assert not enrolled & {item.name for probes in sets for item in probes.known}
    assert not trial.gallery.keys() & {item.person for probes in sets for item in probes.strangers}


def test_ar_disguise_takes_the_shots_that_the_paper_does(shared_data):
    trial = first_trial("ar-disguise", shared_data)
    assert shots(trial.gallery["m-001"]) == [1, 5, 6, 7, 14, 18, 19, 20]
    assert {name: shots(probes.known) for name, probes in trial.probes.items()} == {
        "expressions": [2, 3, 4, 15, 16, 17],
        "sunglasses": [8, 9, 10, 21, 22, 23],
        "scarves": [11, 12, 13, 24, 25, 26],
    }


def test_validation_takes_the_first_third_of_the_people_and_of_the_strangers(shared_data):
    whole = PROTOCOLS["lfw-5"].load(shared_data)
    part = whole.for_validation()
    assert list(part.people) == sorted(whole.people)[:53]
    assert list(part.strangers) == sorted(whole.strangers)[:200]


def test_validation_never_sees_a_fixed_test_set(shared_data):
    usps = PROTOCOLS["usps"]
    trial = next(usps.trials(usps.load(shared_data).for_validation(), 0))
    assert {item.name.split("-")[0] for item in trial.probes["all"].known} == {"train"}


def test_a_seed_fixes_the_split(orl):
    assert first_trial("orl-5", orl, 1) == first_trial("orl-5", orl, 1)
    assert first_trial("orl-5", orl, 1).gallery != first_trial("orl-5", orl, 2).gallery


def test_each_draw_of_a_small_gallery_has_other_people(orl):
    protocol = replace(PROTOCOLS["orl-5"], people=3, draws=4)
    galleries = {frozenset(trial.gallery) for trial in protocol.trials(protocol.load(orl), 0)}
    assert [len(gallery) for gallery in galleries] == [3] * 4


def test_block_counts_follow_equation_37():
    counts = [NoiseBlocks(side).count(192 * 168) for side in (20, 40, 60, 80, 100, 120)]
    assert counts == [32, 8, 4, 3, 3, 3]


def test_blocks_are_clipped_gaussian_noise_that_differs_between_images_but_not_between_runs():
    black = np.zeros((120, 120), np.uint8)
    first, second = (Item("ann", name, black).edited(NoiseBlocks(120)) for name in "ab")
    assert first.values().mean() == pytest.approx(128, abs=2)
    assert first.values().std() == pytest.approx(61.3, abs=1.5)  # 64, less the clipped tails
    assert np.array_equal(first.values(), first.values())
    assert not np.array_equal(first.values(), second.values())
    assert not black.any()


@pytest.mark.parametrize(("band", "rows"), [("mouth", (128, 190)), ("eyes", (98, 128))])
def test_a_band_is_one_colour_over_its_rows(band, rows):
    covered = Item("ann", "a", np.zeros((250, 250, 3), np.uint8)).edited(BANDS[band]).values()
    expected = np.zeros_like(covered)
    expected[slice(*rows), 80:170] = covered[rows[0], 80]
    assert covered.any()
    assert np.array_equal(covered, expected)

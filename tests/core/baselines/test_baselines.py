from itertools import combinations

import numpy as np
import pytest

from patchface.baselines.blocks import Grid
from patchface.errors import LimitError
from patchface.models.training import train
from tests.support.faces import generated_face, generated_gallery
from tests.support.vectors import first_choices, generated_vectors, stacked, unit

GALLERY = {
    name: unit(rows[:count])
    for (name, rows), count in zip(generated_vectors(3).items(), (1, 3, 8), strict=True)
}
PROBES = unit(np.array(stacked(generated_vectors(4, each=2, draw=1))[0]))


def to_span(probe, rows):
    return np.linalg.norm(probe - np.linalg.lstsq(rows.T, probe)[0] @ rows)


def to_lines(probe, rows):
    lines = [to_span(probe - a, (b - a)[None]) for a, b in combinations(rows, 2)]
    return min(lines, default=np.linalg.norm(probe - rows[0]))


@pytest.mark.parametrize(
    ("method", "distance"),
    [
        ("nn", lambda probe, rows: np.sum((rows - probe) ** 2, axis=1).min() / 2),
        ("nfl", to_lines),
        ("lrc", to_span),
    ],
)
def test_a_score_is_one_less_the_distance_found_by_brute_force(method, distance):
    expected = [[1 - distance(probe, rows) for rows in GALLERY.values()] for probe in PROBES]
    scores = train(GALLERY, method, input="vector").score(PROBES).ranking
    np.testing.assert_allclose(scores, expected, atol=3e-3)


def test_lrc_still_ranks_people_whose_samples_span_everything():
    probes, names = stacked(generated_vectors(each=2, length=12, draw=1))
    model = train(generated_vectors(each=20, length=12), "lrc", input="vector")
    assert first_choices(model, probes) == names


def test_blocks_are_a_four_by_two_grid():
    face = np.random.default_rng(0).random((48, 18))
    blocks = Grid().split(face.reshape(1, -1))
    assert blocks.shape == (8, 1, 108)
    np.testing.assert_allclose(blocks[3, 0], unit(face[12:24, 9:].ravel()), rtol=1e-6)


@pytest.mark.parametrize("method", ["def", "block-src"])
def test_the_modular_methods_see_past_a_covered_quarter(method):
    probes, names = stacked(generated_gallery(shots=2, first_shot=9))
    for probe in probes:
        probe[48:] = np.random.default_rng(0).integers(0, 256, (16, 56))
    assert first_choices(train(generated_gallery(), method), probes) == names


def test_block_src_follows_most_blocks_and_def_the_nearest():
    probe = generated_face(0, shot=9)
    probe[:16, :28] = generated_face(1)[:16, :28]
    assert first_choices(train(generated_gallery(), "block-src"), [probe]) == ["person-0"]
    assert first_choices(train(generated_gallery(), "def"), [probe]) == ["person-1"]


def test_nfl_refuses_too_many_lines():
    with pytest.raises(LimitError, match="pairs of samples"):
        train({"ada": np.ones((3200, 2))}, "nfl", input="vector")

from functools import partial

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from patchface.sparse import manifold
from patchface.sparse.algorithms import Bounds
from patchface.sparse.manifold import geodesic_distances
from patchface.sparse.schemes import Schemes
from tests.support.vectors import unit

embed = partial(manifold.embed, least_weight=Bounds().least_weight)


def test_geodesics_are_dijkstras_on_the_neighbour_graph():
    for points in np.random.default_rng(0).normal(size=(5, 15, 3)):
        lengths, nearest = KDTree(points).query(points, k=3)
        graph = np.zeros((15, 15))
        np.put_along_axis(graph, nearest, lengths, axis=1)
        found = geodesic_distances(cdist(points, points)[None], neighbours=2)[0]
        np.testing.assert_allclose(found, dijkstra(graph, directed=False))


def test_weights_are_one_less_the_scaled_distance_and_sum_to_one():
    line = np.array([[[1.0], [2.0], [4.0]]])
    expected = (0.75 * 1 + 0.5 * 2) / 1.25
    np.testing.assert_allclose(embed(np.zeros((1, 1)), line, neighbours=7), expected, rtol=1e-2)


def test_the_far_end_of_a_horseshoe_is_near_only_in_a_straight_line():
    angles = np.linspace(0, 1.7 * np.pi, 20)
    curve = np.stack([np.cos(angles), np.sin(angles)], axis=1)[None]
    along, straight = (
        embed(curve[:, 0], curve[:, 1:], neighbours=2, geodesic=geodesic)[0]
        for geodesic in (True, False)
    )
    assert along[1] > straight[1] + 0.15


def test_points_that_cannot_be_reached_get_no_weight():
    islands = np.array([[[0.1], [0.2], [100.0], [100.1], [100.2]]])
    assert 0.1 <= embed(np.zeros((1, 1)), islands, neighbours=2).item() <= 0.2


def test_a_point_among_its_duplicates_stays_put():
    np.testing.assert_allclose(embed(np.ones((1, 3)), np.ones((1, 4, 3)), neighbours=7), 1)


def test_copies_are_shifted_by_one_and_two_pixels_and_turned_by_one_and_two_degrees():
    image = np.zeros((101, 101), np.float32)
    image[50, 90] = 1
    copies = Schemes().moved_copies(image)
    centres = np.array([np.tensordot(np.indices(c.shape), c) for c in copies])
    down, across = (centres - 50).T
    assert {(y, x - 40) for y, x in zip(down[:8], across[:8], strict=True)} == {
        move for step in (-2, -1, 1, 2) for move in ((step, 0), (0, step))
    }
    turns = np.sort(np.degrees(np.arctan2(down[8:], across[8:])))
    np.testing.assert_allclose(turns, [-2, -1, 1, 2], atol=0.05)


def test_neighbours_are_the_ten_nearest_atoms():
    atoms = unit(np.random.default_rng(0).normal(size=(31, 5)))
    nearest = KDTree(atoms[1:]).query(atoms[:1], k=10)[1]
    np.testing.assert_array_equal(Schemes().nearest_atoms(atoms[:1], atoms[1:]), atoms[1:][nearest])


def test_noisy_copies_are_the_nearer_half():
    probe = unit(np.ones((1, 4000)))
    deviations = (Schemes().noisy_copies(probe, seed=0)[0] - probe).std(axis=1)
    np.testing.assert_allclose(deviations, 0.001 + 0.0005 * np.arange(10), rtol=0.08)

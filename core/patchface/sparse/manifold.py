"""The neighbour-preserving embedding of MCT's Definition 1, for a batch of small point sets."""

import numpy as np


def embed(
    points: np.ndarray,
    manifolds: np.ndarray,
    *,
    neighbours: int,
    least_weight: float,
    geodesic: bool = True,
) -> np.ndarray:
    """Φ: each point (n, d) as a mean of its own sub-manifold (n, C, d), weighted by nearness.

    The weights are 1 - W, with the distances W scaled to 0..1, and are made to sum to one.
    """
    # Measured from the point, so that small distances survive rounding.
    offsets = np.concatenate([points[:, None], manifolds], axis=1) - points[:, None]
    distances = _pairwise_distances(offsets)
    if geodesic:
        distances = geodesic_distances(distances, neighbours)
    reached = np.isfinite(distances[:, 0, 1:])
    distances = np.where(reached, distances[:, 0, 1:], 0)
    farthest = distances.max(axis=1, keepdims=True)
    # `least_weight` shares the weight equally among points that are all equally far.
    weights = (farthest - distances + least_weight * farthest + 1e-12) * reached
    weights /= weights.sum(axis=1, keepdims=True)
    return (weights[:, None] @ manifolds)[:, 0]


def geodesic_distances(distances: np.ndarray, neighbours: int) -> np.ndarray:
    """(n, C, C): shortest paths where each point is joined to its nearest. inf if there is none."""
    size = distances.shape[1]
    joined = distances <= np.sort(distances, axis=2)[:, :, min(neighbours, size - 1), None]
    paths = np.where(joined | joined.mT, distances, np.inf)
    for via in range(size):
        paths = np.minimum(paths, paths[:, :, via, None] + paths[:, None, via])
    return paths


def _pairwise_distances(points: np.ndarray) -> np.ndarray:
    gram = points @ points.mT
    squares = np.diagonal(gram, axis1=1, axis2=2)
    return np.sqrt(np.maximum(squares[:, :, None] + squares[:, None] - 2 * gram, 0))

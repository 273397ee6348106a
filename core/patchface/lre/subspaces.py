"""Each person's subspace at each patch (Eq. 8), and residuals against them."""

import numpy as np

from patchface.lre.rounding import products

MIN_RESIDUAL = 1e-6


def subspace_bases(samples: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """From (T, K, M, d) unit samples: bases of that shape, and (T, K, M) left-out residuals.

    With L L' = X X' + ridge I, the basis B = inv(L) X gives the least value of
    |y - X'b|^2 + ridge |b|^2 as 1 - |B y|^2. Sample i's own value, were it left out of X, is
    1 / inv(L L')[i, i] - ridge, so Eq. 20 needs no refitting.
    """
    precise = samples.astype(np.float64)
    gram = precise @ precise.swapaxes(2, 3) + ridge * np.eye(samples.shape[2])
    inverse = np.linalg.inv(np.linalg.cholesky(gram))
    left_out = 1 / np.einsum("tkji,tkji->tki", inverse, inverse) - ridge
    left_out = np.where(samples.any(axis=3), left_out.clip(MIN_RESIDUAL, 1), 1)
    return (inverse @ precise).astype(np.float32), left_out.astype(np.float32)


def residuals(bases: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """(T, n, K) squared residuals of (T, n, d) probes. A blank patch is 1 from everybody."""
    patches, people, rank, length = bases.shape
    if bases.dtype == np.int8:
        energy = products(bases, probes.swapaxes(1, 2)).swapaxes(1, 2)
    else:
        energy = probes @ bases.reshape(patches, -1, length).swapaxes(1, 2)
    np.square(energy, out=energy)
    # BLAS sums short rows several times faster than ndarray.sum does.
    explained = (energy.reshape(-1, rank) @ np.ones(rank, np.float32)).reshape(patches, -1, people)
    return np.maximum(np.subtract(1, explained, out=explained), MIN_RESIDUAL, out=explained)


def most_varied(features: np.ndarray, count: int) -> np.ndarray:
    """Positions of `count` of the unit rows: the most typical, then always the least alike."""
    chosen = [int(np.argmax(features @ features.mean(axis=0)))]
    likeness = np.where(features.any(axis=1), -1, 1).astype(np.float32)
    while len(chosen) < count:
        likeness = np.maximum(likeness, features @ features[chosen[-1]])
        likeness[chosen] = np.inf
        chosen.append(int(likeness.argmin()))
    return np.sort(chosen)

"""The space in which each patch is represented, and the generic face (Eq. 31)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.lre.parallel import map_slices
from patchface.lre.patches import unit
from patchface.stored import stored

# Plain choices, which a model holds in its projection. Whitened patches get one constant
# coordinate: without it, a subspace could not tell a patch from its opposite.
BIAS = 0.5
WHITENING_FLOOR = 0.1  # of the mean variance
PATCHES_AT_ONCE = 32


@dataclass(frozen=True)
class Projection:
    """With `runs`, so many patches in a row share each mean and matrix, which are held once."""

    mean: np.ndarray = stored("mean")  # (T, 1, D)
    matrix: np.ndarray = stored("matrix", halved=True)  # (T, D, d)
    bias: np.ndarray = stored("bias")  # (T,), added to the last coordinate
    runs: np.ndarray | None = stored("runs", None)

    def select(self, patches: np.ndarray | slice) -> Self:
        mean, matrix = (_for_each(part, self.runs)[patches] for part in (self.mean, self.matrix))
        return type(self)(mean, matrix, self.bias[patches])

    def apply(self, patches: np.ndarray) -> np.ndarray:
        """(T, n, D) to (T, n, d) unit vectors."""
        points = unit(_times(patches - _for_each(self.mean, self.runs), self.matrix, self.runs))
        points[:, :, -1] += self.bias[:, None]
        # A blank patch is like nobody, and not even like another blank.
        return unit(points) * patches.any(axis=2, keepdims=True)


@dataclass(frozen=True)
class GenericFace:
    mean: np.ndarray = stored("mean")  # (T, 1, D)
    axes: np.ndarray = stored("axes", halved=True)  # (T, D, g), orthonormal
    runs: np.ndarray | None = stored("runs", None)  # as in a Projection

    @property
    def origins(self) -> np.ndarray:
        """(T, 1, D)."""
        return _for_each(self.mean, self.runs)

    @classmethod
    def measured(cls, patches: np.ndarray, mean: np.ndarray, rank: int) -> Self:
        """The leading directions. All of them would span the space, and leave no residual."""
        _, samples, length = patches.shape
        rank = max(min(rank, samples // 2, length // 3), 1)
        return cls(mean, principal_axes(second_moments(patches - mean))[1][:, :, :rank].copy())

    def residuals(self, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Eq. 31: (T, n) squared distances from the subspace, and then from its origin."""
        centred = patches - self.origins
        inside = _times(centred, self.axes, self.runs)
        total = np.einsum("tnd,tnd->tn", centred, centred)
        return np.maximum(total - np.einsum("tng,tng->tn", inside, inside), 1e-7), total


def random_projection(
    count: int, length: int, dimensions: int, rng: np.random.Generator
) -> Projection:
    """Section 5.1.2's reduction of `count` patches of `length` pixels."""
    matrix = rng.standard_normal((count, length, dimensions), np.float32)
    return Projection(np.zeros((count, 1, length), np.float32), matrix, np.zeros(count, np.float32))


def whitening(patches: np.ndarray, then: Projection | None) -> Projection:
    """Section 5.1.3's whitening of (T, n, D) patches, followed by a random projection or not."""
    mean = patches.mean(axis=1, keepdims=True)
    variances, axes = principal_axes(second_moments(patches - mean))
    floor = WHITENING_FLOOR * variances.sum(axis=1, keepdims=True)
    floor /= np.maximum(patches.any(axis=1).sum(axis=1, keepdims=True), 1)
    matrix = axes / np.sqrt(variances + floor + 1e-9)[:, None].astype(np.float32)
    return with_bias(mean, matrix @ then.matrix if then else matrix)


def with_bias(mean: np.ndarray, matrix: np.ndarray, runs: np.ndarray | None = None) -> Projection:
    matrix[:, :, -1] = 0  # The bias takes the last coordinate.
    return Projection(mean, matrix, _for_each(np.full(len(matrix), BIAS, np.float32), runs), runs)


def principal_axes(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances (T, D) and axes (T, D, D), largest first."""
    parts = map_slices(lambda part: np.linalg.eigh(moments[part]), len(moments), PATCHES_AT_ONCE)
    variances, axes = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return np.maximum(variances[:, ::-1], 0), axes[:, :, ::-1]


def second_moments(centred: np.ndarray) -> np.ndarray:
    return centred.transpose(0, 2, 1) @ centred / centred.shape[1]


def _for_each(values: np.ndarray, runs: np.ndarray | None) -> np.ndarray:
    return values if runs is None else values.repeat(runs, axis=0)


def _times(patches: np.ndarray, matrices: np.ndarray, runs: np.ndarray | None) -> np.ndarray:
    if runs is None:
        return patches @ matrices
    alike = zip(np.split(patches, runs.cumsum()[:-1]), matrices, strict=True)
    rows = np.concatenate([run.reshape(-1, len(matrix)) @ matrix for run, matrix in alike])
    return rows.reshape(*patches.shape[:2], -1)

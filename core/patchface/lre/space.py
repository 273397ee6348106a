"""The space in which each patch is represented, and the generic face within it (Eq. 31)."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from patchface.lre.parallel import map_slices
from patchface.lre.patches import unit

# Whitened patches get one constant coordinate. Without it a subspace could not tell a patch
# from its opposite.
BIAS = 0.5
# A patch's own statistics count as much as its scale's once it has this many samples.
PRIOR_SAMPLES = 48
PIXEL_WHITENING_FLOOR = 0.1
PATCHES_AT_ONCE = 32


@dataclass(frozen=True)
class PatchSpace:
    mean: np.ndarray  # (T, 1, D)
    projection: np.ndarray  # (T, D, d); d is 0 where patches are used as they are
    generic: np.ndarray  # (T, D, g), orthonormal
    bias: np.ndarray  # (T,)

    def select(self, patches: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[patches] for field in fields(self)))

    def represent(self, patches: np.ndarray) -> np.ndarray:
        """(T, n, D) to the (T, n, d) unit vectors that subspaces are made of."""
        if not self.projection.size:
            return patches
        points = unit((patches - self.mean) @ self.projection)
        points[:, :, -1] += self.bias[:, None]
        # A blank patch is like nobody, and not even like another blank.
        return unit(points) * patches.any(axis=2, keepdims=True)

    def generic_residuals(self, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(T, n) squared distances from the generic-face subspace, and from its origin."""
        centred = patches - self.mean
        inside = centred @ self.generic
        total = np.einsum("tnd,tnd->tn", centred, centred)
        return np.maximum(total - np.einsum("tng,tng->tn", inside, inside), 1e-7), total


def pixel_projection(
    patches: np.ndarray, dimensions: int | None, whiten: bool, rng: np.random.Generator
) -> PatchSpace:
    """The paper's options for (T, n, D) patches: whitening, then a random projection."""
    count, _, length = patches.shape
    mean = np.zeros((count, 1, length), np.float32)
    projection = np.empty((count, length, 0), np.float32)
    if whiten:
        mean = patches.mean(axis=1, keepdims=True)
        variances, axes = principal_axes(_second_moments(patches - mean))
        floor = PIXEL_WHITENING_FLOOR * variances.sum(axis=1, keepdims=True)
        floor /= np.maximum(patches.any(axis=1).sum(axis=1, keepdims=True), 1)
        projection = axes / np.sqrt(variances + floor + 1e-9)[:, None].astype(np.float32)
    if dimensions and dimensions < length:
        mixing = rng.standard_normal((count, length, dimensions), np.float32)
        projection = projection @ mixing if whiten else mixing
    if whiten:
        projection[:, :, -1] = 0  # The bias takes the last coordinate.
    bias = np.full(count, BIAS if whiten else 0, np.float32)
    return PatchSpace(mean, projection, projection[:, :, :0], bias)


def generic_axes(centred: np.ndarray, rank: int) -> np.ndarray:
    """(T, D, rank) leading directions. All of them would span the space and leave no residual."""
    _, samples, length = centred.shape
    rank = max(min(rank, samples // 2, length // 3), 1)
    return principal_axes(_second_moments(centred))[1][:, :, :rank].copy()


def whitened_space(
    patches: np.ndarray, scale: np.ndarray, dimensions: int, generic_rank: int, by_place: bool
) -> PatchSpace:
    """Whiten each patch by its own statistics, shrunk towards those of all patches of its scale.

    Without `by_place` only the scales' are used: a few people's faces say how any patch of skin
    varies, but not how faces vary at one place.
    """
    count, samples, _ = patches.shape
    own = np.float32(samples / (samples + PRIOR_SAMPLES) if by_place else 0)
    of_scale = (np.arange(scale.max() + 1)[:, None] == scale).astype(np.float32)
    of_scale /= of_scale.sum(axis=1, keepdims=True)
    mean = patches.mean(axis=1, keepdims=True)
    if not by_place:
        mean = np.tensordot(of_scale, mean, 1)[scale]
    moments = _second_moments(patches - mean)
    pooled = np.tensordot(of_scale, moments, 1)
    if by_place:
        variances, axes = principal_axes(own * moments + (1 - own) * pooled[scale])
    else:
        pooled = (pooled + pooled.mean(axis=0)) / 2
        variances, axes = (part[scale] for part in principal_axes(pooled))
    projection = axes[:, :, :dimensions] / np.sqrt(variances[:, None, :dimensions] + 1e-6)
    projection[:, :, -1] = 0  # The bias takes the last coordinate.
    return PatchSpace(
        mean, projection, axes[:, :, :generic_rank].copy(), np.full(count, BIAS, np.float32)
    )


def principal_axes(moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances (T, D) and axes (T, D, D), largest first."""
    parts = map_slices(lambda part: np.linalg.eigh(moments[part]), len(moments), PATCHES_AT_ONCE)
    variances, axes = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    return np.maximum(variances[:, ::-1], 0), axes[:, :, ::-1]


def _second_moments(centred: np.ndarray) -> np.ndarray:
    return centred.transpose(0, 2, 1) @ centred / centred.shape[1]

"""The space of the ensemble's patches."""

import numpy as np

from patchface.lre.space import GenericFace, Projection, principal_axes, second_moments, with_bias

# A plain choice: a patch's own statistics count as much as its scale's at this many samples.
PRIOR_SAMPLES = 48


def whitened_space(
    patches: np.ndarray, scale: np.ndarray, dimensions: int, generic_rank: int, by_place: bool
) -> tuple[Projection, GenericFace]:
    """Whiten each patch by its own statistics, shrunk towards those of all patches of its scale.

    Without `by_place` only the scales' are used: a few people's faces say how any patch of skin
    varies, but not how faces vary at one place.
    """
    samples = patches.shape[1]
    own = np.float32(samples / (samples + PRIOR_SAMPLES) if by_place else 0)
    of_scale = (np.arange(scale.max() + 1)[:, None] == scale).astype(np.float32)
    of_scale /= of_scale.sum(axis=1, keepdims=True)
    mean = patches.mean(axis=1, keepdims=True)
    if not by_place:
        mean = np.tensordot(of_scale, mean, 1)[scale]
    moments = second_moments(patches - mean)
    pooled = np.tensordot(of_scale, moments, 1)
    if by_place:
        variances, axes = principal_axes(own * moments + (1 - own) * pooled[scale])
    else:
        pooled = (pooled + pooled.mean(axis=0)) / 2
        variances, axes = (part[scale] for part in principal_axes(pooled))
    matrix = axes[:, :, :dimensions] / np.sqrt(variances[:, None, :dimensions] + 1e-6)
    return with_bias(mean, matrix), GenericFace(mean, axes[:, :, :generic_rank].copy())

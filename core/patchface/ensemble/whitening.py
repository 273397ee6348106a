"""The space of the ensemble's patches."""

import numpy as np

from patchface.lre.rounding import to_half
from patchface.lre.space import GenericFace, Projection, principal_axes, second_moments, with_bias

# A plain choice: a patch's own statistics count as much as its scale's at this many samples.
PRIOR_SAMPLES = 48


def whitened_space(
    patches: np.ndarray, scale: np.ndarray, dimensions: int, generic_rank: int, by_place: bool
) -> tuple[Projection, GenericFace]:
    """Whiten each patch by its own statistics, shrunk towards those of all patches of its scale.

    Without `by_place` only the scales' are used: a few people's faces say how any patch of skin
    varies, but not how faces vary at one place. Patches of one scale must come in a row.
    """
    samples, length = patches.shape[1:]
    mean, runs = patches.mean(axis=1, keepdims=True), None
    if by_place:
        own = np.float32(samples / (samples + PRIOR_SAMPLES))
        moments = second_moments(patches - mean)
        pooled = np.stack([moments[scale == level].mean(axis=0) for level in np.unique(scale)])
        variances, axes = principal_axes(own * moments + (1 - own) * pooled[scale])
    else:
        runs = np.bincount(scale)
        alike = [run.reshape(1, -1, length) for run in np.split(patches, runs.cumsum()[:-1])]
        mean = np.concatenate([run.mean(axis=1, keepdims=True) for run in alike])
        pooled = np.concatenate([second_moments(run - mean[s]) for s, run in enumerate(alike)])
        variances, axes = principal_axes((pooled + pooled.mean(axis=0)) / 2)
    matrix = axes[:, :, :dimensions] / np.sqrt(variances[:, None, :dimensions] + 1e-6)
    generic = GenericFace(mean, to_half(axes[:, :, :generic_rank]), runs)
    return with_bias(mean, to_half(matrix), runs), generic

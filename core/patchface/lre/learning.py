"""Learns the parts that all people share in the paper's methods."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from patchface.lre.encoder import Encoder
from patchface.lre.features import Pixels, working_size
from patchface.lre.panel import Panel
from patchface.lre.parallel import map_slices
from patchface.lre.params import LreParams
from patchface.lre.patches import Layout, random_layout
from patchface.lre.posterior import DELTA_SHARE, PRINTED_GFC_SCALE
from patchface.lre.space import GenericFace, Projection, random_projection, whitening
from patchface.lre.weighting import Learner, learn_weights
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import Progress
from patchface.samples import People
from patchface.stored import stored

PATCHES_AT_ONCE = 16


@dataclass(frozen=True)
class Shared:
    pixels: Pixels = stored("pixels")
    encoder: Encoder = stored("encoder")
    generic: GenericFace = stored("generic")
    alpha: np.ndarray = stored("alpha")  # (T,), summing to one
    unrelated: np.ndarray = stored("unrelated")  # (T, j, d): patches of nobody in particular
    delta_share: float = stored("delta_share", DELTA_SHARE)
    printed_gfc_scale: float = stored("printed_gfc_scale", PRINTED_GFC_SCALE)


def learn(
    people: People, params: LreParams, learner: Learner, progress: Progress
) -> tuple[Shared, dict[str, Any]]:
    """Random patches of pixels, of which Eq. 19 keeps a few."""
    rng = np.random.default_rng(params.seed)
    pixels = Pixels(working_size([samples[0] for samples in people], params.face_size))
    layout = random_layout(pixels.size, params.patches, params.patch_areas, rng)
    panel = Panel.drawn(people, pixels, params.samples_kept, rng)
    encoder = Encoder(layout, _projection(panel, layout, params))
    alpha, details = learn_weights(panel, encoder, params, learner, progress)

    selected = np.flatnonzero(alpha)
    encoder, alpha = encoder.select(selected), alpha[selected]
    patches = encoder.layout.cut(panel.features)
    origin = encoder.projection.mean if encoder.projection else np.zeros_like(patches[:, :1])
    shared = Shared(
        pixels,
        encoder,
        GenericFace.measured(patches, origin, params.generic_rank),
        (alpha / alpha.sum()).astype(np.float32),
        panel.unrelated(pixels, encoder, len(panel.people) >= ENOUGH_PEOPLE, rng),
    )
    return shared, details


def _projection(panel: Panel, layout: Layout, params: LreParams) -> Projection | None:
    count, length = layout.index.shape
    dimensions = min(params.dimensions or length, length)

    def of_some(part: slice) -> Projection | None:
        rng = np.random.default_rng([params.seed, part.start])
        mixing = None
        if dimensions < length:
            mixing = random_projection(part.stop - part.start, length, dimensions, rng)
        return (
            whitening(layout.select(part).cut(panel.features), mixing) if params.whiten else mixing
        )

    some = map_slices(of_some, count, PATCHES_AT_ONCE)
    parts = [(part.mean, part.matrix, part.bias) for part in some if part]
    return Projection(*map(np.concatenate, zip(*parts, strict=True))) if parts else None

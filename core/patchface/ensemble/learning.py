"""Learns the parts that all people share in the ensemble."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from patchface.ensemble.cover import CleanPatches, FaceOrder, cover_cues
from patchface.ensemble.gradients import Gradients
from patchface.ensemble.params import EnsembleParams
from patchface.ensemble.whitening import whitened_space
from patchface.lre.encoder import Encoder
from patchface.lre.features import working_size
from patchface.lre.panel import Panel
from patchface.lre.patches import Layout
from patchface.lre.space import GenericFace, Projection
from patchface.lre.weighting import Direct, learn_weights
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import Progress
from patchface.samples import People
from patchface.stored import stored

# Plain choices.
DRAFT_PEOPLE = 16
LEAST_FACES_BY_PLACE = 32


@dataclass(frozen=True)
class Shared:
    gradients: Gradients = stored("gradients")
    encoder: Encoder = stored("encoder")
    generic: GenericFace = stored("generic")
    alpha: np.ndarray = stored("alpha")  # (T,), summing to one
    unrelated: np.ndarray = stored("unrelated")  # (T, j, d): patches of nobody in particular
    clean: CleanPatches = stored("clean")
    order: FaceOrder | None = stored("order")  # None where nothing was learned about places


def learn(
    people: People, params: EnsembleParams, progress: Progress
) -> tuple[Shared, dict[str, Any]]:
    """Whitened gradient patches at three scales, all of which keep some weight."""
    rng = np.random.default_rng(params.seed)
    gradients = Gradients(working_size([samples[0] for samples in people], params.face_size))
    layout = gradients.layout()
    if not params.learn:
        people = [samples[:2] for samples in people[:DRAFT_PEOPLE]]
    # Whitening would flatten the face of a person who had most of the samples.
    fair_share = 2 * int(np.median([len(samples) for samples in people]))
    panel = Panel.drawn(people, gradients, min(params.samples_kept, fair_share), rng)
    patches = layout.cut(panel.features)
    # With fewer people, what is learned at one place of the face describes them, not faces.
    many = params.learn and len(panel.people) >= ENOUGH_PEOPLE

    def space_of(some: np.ndarray) -> tuple[Projection, GenericFace]:
        return whitened_space(some, layout.scale, params.dimensions, params.generic_rank, many)

    alpha, order = np.full(len(patches), 1 / len(patches)), None
    details: dict[str, Any] = {}
    if many:
        # A face looks cleaner to a subspace that was made from it, so each half judges the other.
        cues = np.empty((3, *patches.shape[:2]), np.float32)
        for half in (panel.labels % 2 == 0, panel.labels % 2 == 1):
            cues[:, :, half] = cover_cues(space_of(patches[:, ~half])[1], patches[:, half])
        # The generic face must not learn one person's sunglasses, so the mean takes their place.
        uncovered = CleanPatches.measured(cues, layout, by_place=True).uncovered(cues)
        patches = np.where(uncovered[:, :, None], patches, patches.mean(axis=1, keepdims=True))
        projection, generic = space_of(patches)
        encoder, order = Encoder(layout, projection), FaceOrder.measured(patches, layout.scale)
        learned, details = learn_weights(panel, encoder, params, Direct(), progress)
        alpha = (1 - params.learned_share) * alpha + params.learned_share * _spread(learned, layout)
    else:
        projection, generic = space_of(patches)
        encoder, cues = Encoder(layout, projection), cover_cues(generic, patches)
    shared = Shared(
        gradients,
        encoder,
        generic,
        (alpha / alpha.sum()).astype(np.float32),
        panel.unrelated(gradients, encoder, many, rng),
        CleanPatches.measured(cues, layout, many and cues.shape[2] >= LEAST_FACES_BY_PLACE),
        order,
    )
    return shared, details


def _spread(learned: np.ndarray, layout: Layout) -> np.ndarray:
    """Eq. 19 picks a few patches, which one cover can hide. Their weight goes to their region."""
    same_scale = layout.neighbourhoods() * (layout.scale[:, None] == layout.scale)
    return learned / learned.sum() @ (same_scale / same_scale.sum(axis=1, keepdims=True))

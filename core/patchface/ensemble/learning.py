"""Learns the parts that all people share in the ensemble."""

from functools import lru_cache
from typing import Any

import numpy as np

from patchface.ensemble.cover import CleanPatches, FaceOrder
from patchface.ensemble.decision import Space
from patchface.ensemble.framing import Framing
from patchface.ensemble.gradients import Gradients
from patchface.ensemble.params import EnsembleParams
from patchface.ensemble.reading import Shared
from patchface.ensemble.whitening import whitened_space
from patchface.lre.encoder import Encoder
from patchface.lre.features import working_size
from patchface.lre.panel import MOST_PEOPLE, Panel, candidates
from patchface.lre.patches import Layout, neighbourhoods
from patchface.lre.rounding import to_bytes
from patchface.lre.space import GenericFace, Projection
from patchface.lre.weighting import Direct, learn_weights
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import Progress
from patchface.samples import InputKind, People
from patchface.vision.state import cover_classifier

# Plain choices.
DRAFT_PEOPLE = 16
FACE_EDGE = (0.8, 1.05)
LEAST_FACES_BY_PLACE = 32


def teachers(people: int, params: EnsembleParams) -> list[int]:
    """The only people whose samples the shared parts may look at. The panel is among them."""
    if not params.learn:
        return list(range(min(people, MOST_PEOPLE)))
    return sorted(candidates(people, np.random.default_rng(params.seed)).tolist())


def learn(
    people: People, params: EnsembleParams, input: InputKind, framing: Framing, progress: Progress
) -> tuple[Shared, Space, dict[str, Any]]:
    """Whitened gradient patches at three scales, all of which keep some weight."""
    rng = np.random.default_rng(params.seed)
    firsts = [people[person][0] for person in teachers(len(people), params)]
    gradients = Gradients(working_size(firsts, params.face_size))
    layout = _layout_of(gradients)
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
            cues[:, :, half] = CleanPatches.cues(space_of(patches[:, ~half])[1], patches[:, half])
        # The generic face must not learn one person's sunglasses, so the mean takes their place.
        uncovered = CleanPatches.measured(cues, layout, by_place=True).uncovered(cues)
        patches = np.where(uncovered[:, :, None], patches, patches.mean(axis=1, keepdims=True))
        projection, generic = space_of(patches)
        encoder, order = Encoder(layout, projection), FaceOrder.measured(patches, layout.scale)
        learned, details = learn_weights(panel, encoder, params, Direct(), progress)
        alpha = (1 - params.learned_share) * alpha + params.learned_share * _spread(learned, layout)
    else:
        projection, generic = space_of(patches)
        encoder, cues = Encoder(layout, projection), CleanPatches.cues(generic, patches)
    is_photo = input == "photo"
    if is_photo:
        alpha = on_face(alpha, layout, framing)
    shared = Shared(
        gradients,
        encoder,
        generic,
        (alpha / alpha.sum()).astype(np.float32),
        to_bytes(panel.unrelated(gradients, encoder, many, rng)),
        CleanPatches.measured(cues, layout, many and cues.shape[2] >= LEAST_FACES_BY_PLACE),
        framing,
        cover_classifier() if is_photo else None,
        None if is_photo else order,
    )
    return shared, "learned" if many else "generic", details


def on_face(alpha: np.ndarray, layout: Layout, framing: Framing) -> np.ndarray:
    """Weights that fade out at the face's edge. A shared background would match strangers."""
    return alpha * np.interp(framing.reach(layout.boxes, framing.face), FACE_EDGE, (1, 0))


@lru_cache(maxsize=16)
def _layout_of(gradients: Gradients) -> Layout:
    """Hundreds of drafts may be in memory, and those of photos all have the same one."""
    return gradients.layout()


def _spread(learned: np.ndarray, layout: Layout) -> np.ndarray:
    """Eq. 19 picks a few patches, which one cover can hide. Their weight goes to their region."""
    same_scale = neighbourhoods(layout.boxes) * (layout.scale[:, None] == layout.scale)
    return learned / learned.sum() @ (same_scale / same_scale.sum(axis=1, keepdims=True))

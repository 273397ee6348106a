"""Learns the parts of a model that all its people share."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from patchface.lre.cover import UNKNOWN_ORDER, CleanPatches, FaceOrder, cover_cues
from patchface.lre.encoder import Encoder, extract
from patchface.lre.enrolment import varied_samples
from patchface.lre.features import Size, working_size
from patchface.lre.parallel import map_slices
from patchface.lre.params import EnsembleParams, LreParams
from patchface.lre.patches import Layout, covering_layout, random_layout
from patchface.lre.space import PatchSpace, generic_axes, pixel_projection, whitened_space
from patchface.lre.weighting import Panel, learn_weights
from patchface.models.calibration import ENOUGH_PEOPLE
from patchface.models.engine import People, Progress

PANEL_PEOPLE = 256
PANEL_SAMPLES = 2560
DRAFT_PEOPLE = 16
UNRELATED_FACES = 128
UNRELATED_PATCHES = 12


@dataclass(frozen=True)
class Shared:
    encoder: Encoder
    alpha: np.ndarray  # (T,), summing to one
    unrelated: np.ndarray  # (T, j, d): patches of nobody in particular
    clean: CleanPatches
    order: FaceOrder = UNKNOWN_ORDER

    @property
    def generic(self) -> bool:
        """Whether nothing was learned about particular places of the face."""
        return not self.order.lengths.size


def learn_paper(
    people: People, params: LreParams, progress: Progress
) -> tuple[Shared, dict[str, Any]]:
    """Random patches of pixels, of which Eq. 19 keeps a few."""
    rng = np.random.default_rng(params.seed)
    size = working_size([samples[0] for samples in people], params.face_size)
    layout = random_layout(size, params.patches, params.patch_areas, rng)
    panel = _panel(people, size, False, params.samples_kept, rng)
    encoder = Encoder(size, False, layout, _pixel_space(panel, layout, params))
    alpha, details = learn_weights(panel, encoder, params, progress)

    selected = np.flatnonzero(alpha)
    encoder = encoder.select(selected)
    patches = encoder.layout.cut(panel.features)
    generic = generic_axes(patches - encoder.space.mean, params.generic_rank)
    encoder = replace(encoder, space=replace(encoder.space, generic=generic))
    many = len(panel.people) >= ENOUGH_PEOPLE
    return _shared(
        panel, encoder, alpha[selected], cover_cues(encoder.space, patches), many, rng
    ), details


def learn_ensemble(
    people: People, params: EnsembleParams, progress: Progress
) -> tuple[Shared, dict[str, Any]]:
    """Whitened gradient patches at three scales, all of which keep some weight."""
    rng = np.random.default_rng(params.seed)
    size = working_size([samples[0] for samples in people], params.face_size)
    layout = covering_layout(size)
    if not params.learn:
        people = [samples[:2] for samples in people[:DRAFT_PEOPLE]]
    # Whitening would flatten the face of a person who had most of the samples.
    fair_share = 2 * int(np.median([len(samples) for samples in people]))
    panel = _panel(people, size, True, min(params.samples_kept, fair_share), rng)
    patches = layout.cut(panel.features)
    # With fewer people, what is learned at one place of the face describes them, not faces.
    many = params.learn and len(panel.people) >= ENOUGH_PEOPLE

    def space_of(some: np.ndarray) -> PatchSpace:
        return whitened_space(some, layout.scale, params.dimensions, params.generic_rank, many)

    alpha = np.full(len(patches), 1 / len(patches))
    if not many:
        encoder = Encoder(size, True, layout, space_of(patches))
        return _shared(panel, encoder, alpha, cover_cues(encoder.space, patches), many, rng), {}

    # A face looks cleaner to a subspace that was made from it, so each half judges the other.
    cues = np.empty((3, *patches.shape[:2]), np.float32)
    for half in (panel.labels % 2 == 0, panel.labels % 2 == 1):
        cues[:, :, half] = cover_cues(space_of(patches[:, ~half]), patches[:, half])
    # The generic face must not learn one person's sunglasses, so the mean takes their place.
    uncovered = CleanPatches.measured(cues, layout, by_place=True).uncovered(cues)
    patches = np.where(uncovered[:, :, None], patches, patches.mean(axis=1, keepdims=True))
    encoder = Encoder(size, True, layout, space_of(patches))
    learned, details = learn_weights(panel, encoder, params, progress)
    # Eq. 19 picks a few patches, which one cover can hide. Their weight goes to their region.
    same_scale = layout.neighbourhoods() * (layout.scale[:, None] == layout.scale)
    spread = learned / learned.sum() @ (same_scale / same_scale.sum(axis=1, keepdims=True))
    alpha = (1 - params.learned_share) * alpha + params.learned_share * spread
    shared = _shared(panel, encoder, alpha, cues, many, rng)
    return replace(shared, order=FaceOrder.measured(patches, layout.scale)), details


def _panel(
    people: People, size: Size, gradients: bool, limit: int, rng: np.random.Generator
) -> Panel:
    order = rng.permutation(len(people))[:PANEL_PEOPLE]
    counts = np.minimum([len(people[person]) for person in order], limit)
    members = [
        [people[person][i] for i in varied_samples(people[person], size, gradients, limit)]
        for person in np.sort(order[np.cumsum(counts) <= PANEL_SAMPLES])
    ]
    return Panel(members, extract([face for faces in members for face in faces], size, gradients))


def _pixel_space(panel: Panel, layout: Layout, params: LreParams) -> PatchSpace:
    features = panel.features if params.whiten else panel.features[:1]

    def space_of(part: slice) -> PatchSpace:
        rng = np.random.default_rng([params.seed, part.start])
        patches = layout.select(part).cut(features)
        return pixel_projection(patches, params.dimensions, params.whiten, rng)

    parts = [vars(part).values() for part in map_slices(space_of, len(layout.boxes), 16)]
    return PatchSpace(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _shared(
    panel: Panel,
    encoder: Encoder,
    alpha: np.ndarray,
    cues: np.ndarray,
    many: bool,
    rng: np.random.Generator,
) -> Shared:
    by_place = many and cues.shape[2] >= 32
    return Shared(
        encoder,
        (alpha / alpha.sum()).astype(np.float32),
        _unrelated(panel, encoder, many, rng),
        CleanPatches.measured(cues, encoder.layout, by_place),
    )


def _unrelated(panel: Panel, encoder: Encoder, many: bool, rng: np.random.Generator) -> np.ndarray:
    """Patches drawn evenly from the people. Those of a few would be their own, so are flipped."""
    each = max(UNRELATED_FACES // len(panel.people), 1)
    each = min(each, *map(len, panel.people)) if many else each
    drawn = [own[row] for own in panel.people for row in rng.permutation(len(own))[:each]]
    points = encoder.points(encoder.features([face if many else face[::-1] for face in drawn]))
    picks = rng.integers(len(drawn), size=(len(points), UNRELATED_PATCHES, 1))
    return np.take_along_axis(points, picks, axis=1)

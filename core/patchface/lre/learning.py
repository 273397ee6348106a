"""Learns the parts of a model that all its people share."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from patchface.lre.encoder import Encoder, extract
from patchface.lre.enrolment import varied_samples
from patchface.lre.features import working_size
from patchface.lre.parallel import map_slices
from patchface.lre.params import EnsembleParams, LreParams
from patchface.lre.patches import Layout, covering_layout, random_layout
from patchface.lre.posterior import CleanPatches, strangeness
from patchface.lre.space import PatchSpace, generic_axes, pixel_projection, whitened_space
from patchface.lre.weighting import Panel, learn_weights
from patchface.models.engine import People, Progress

PANEL_PEOPLE = 256
PANEL_SAMPLES = 2560
DRAFT_SAMPLES = 16
# With fewer people, what is learned at one place of the face describes them, not faces.
PEOPLE_TO_GENERALISE = 8
UNRELATED_PATCHES = 12


@dataclass(frozen=True)
class Shared:
    encoder: Encoder
    alpha: np.ndarray  # (T,), summing to one
    unrelated: np.ndarray  # (T, j, d)
    clean: CleanPatches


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
    strange = strangeness(*encoder.space.generic_residuals(patches))
    return _shared(panel, encoder, alpha[selected], strange, rng), details


def learn_ensemble(
    people: People, params: EnsembleParams, progress: Progress
) -> tuple[Shared, dict[str, Any]]:
    """Whitened gradient patches at three scales, all of which keep some weight."""
    rng = np.random.default_rng(params.seed)
    size = working_size([samples[0] for samples in people], params.face_size)
    layout = covering_layout(size)
    if not params.learn:
        people = [samples[:2] for samples in people[:DRAFT_SAMPLES]]
    panel = _panel(people, size, True, params.samples_kept, rng)
    patches = layout.cut(panel.features)
    by_place = params.learn and len(panel.people) >= PEOPLE_TO_GENERALISE

    def space_of(rows: np.ndarray | slice) -> PatchSpace:
        return whitened_space(
            patches[:, rows], layout.scale, params.dimensions, params.generic_rank, by_place
        )

    encoder = Encoder(size, True, layout, space_of(slice(None)))
    alpha = np.full(len(patches), 1 / len(patches))
    if not by_place:
        strange = strangeness(*encoder.space.generic_residuals(patches))
        return _shared(panel, encoder, alpha, strange, rng), {}

    # A face looks cleaner to a subspace that was made from it, so each half judges the other.
    halves = panel.labels % 2 == 0, panel.labels % 2 == 1
    strange = np.hstack(
        [strangeness(*space_of(~half).generic_residuals(patches[:, half])) for half in halves]
    )
    learned, details = learn_weights(panel, encoder, params, progress)
    # Eq. 19 picks a few patches, which one cover can hide. Their weight goes to their region.
    same_scale = layout.neighbourhoods() * (layout.scale[:, None] == layout.scale)
    spread = learned / learned.sum() @ (same_scale / same_scale.sum(axis=1, keepdims=True))
    alpha = (1 - params.learned_share) * alpha + params.learned_share * spread
    return _shared(panel, encoder, alpha, strange, rng), details


def _panel(
    people: People, size: tuple[int, int], gradients: bool, limit: int, rng: np.random.Generator
) -> Panel:
    order = rng.permutation(len(people))[:PANEL_PEOPLE]
    counts = np.minimum([len(people[person]) for person in order], limit)
    members = [
        [people[person][i] for i in varied_samples(people[person], size, gradients, limit)]
        for person in np.sort(order[np.cumsum(counts) <= PANEL_SAMPLES])
    ]
    return Panel(members, extract([face for faces in members for face in faces], size, gradients))


def _pixel_space(panel: Panel, layout: Layout, params: LreParams) -> PatchSpace:
    def space_of(part: slice) -> PatchSpace:
        features = panel.features if params.whiten else panel.features[:1]
        rng = np.random.default_rng([params.seed, part.start])
        patches = layout.select(part).cut(features)
        return pixel_projection(patches, params.dimensions, params.whiten, rng)

    parts = [vars(part).values() for part in map_slices(space_of, len(layout.boxes), 16)]
    return PatchSpace(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _shared(
    panel: Panel, encoder: Encoder, alpha: np.ndarray, strange: np.ndarray, rng: np.random.Generator
) -> Shared:
    few = len(panel.people) < PEOPLE_TO_GENERALISE or strange.shape[1] <= 2 * DRAFT_SAMPLES
    return Shared(
        encoder,
        (alpha / alpha.sum()).astype(np.float32),
        _unrelated(panel, encoder, few, rng),
        CleanPatches.measured(strange, encoder.layout, by_place=not few),
    )


def _unrelated(panel: Panel, encoder: Encoder, few: bool, rng: np.random.Generator) -> np.ndarray:
    """Random patches of the panel. Those of a few people would be their own, so turn them over."""
    faces = [face for samples in panel.people for face in samples]
    drawn = [faces[row] for row in rng.permutation(len(faces))[:128]]
    points = encoder.points(encoder.features([face[::-1] if few else face for face in drawn]))
    picks = rng.integers(len(drawn), size=(len(points), UNRELATED_PATCHES, 1))
    return np.take_along_axis(points, picks, axis=1)

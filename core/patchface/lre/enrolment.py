"""Builds people's blocks from their samples, with the shared parts fixed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from patchface.lre.encoder import Encoder
from patchface.lre.features import Features, extract
from patchface.lre.parallel import map_slices, slices, stage
from patchface.lre.patches import unit
from patchface.lre.roster import BLOCK_PEOPLE, Block, Roster
from patchface.lre.spill import spilled
from patchface.lre.subspaces import most_varied, residuals
from patchface.models.engine import Progress
from patchface.models.people import Person
from patchface.samples import People, Sample

SAMPLES_AT_ONCE = 64

# From k people with M samples each: their block, and the samples' (T, k, M) left-out residuals.
Builder = Callable[[Sequence[Person]], tuple[Block, np.ndarray]]


@dataclass(frozen=True)
class Kept:
    """The samples that go into each person's subspaces."""

    people: Sequence[Person]
    positions: list[np.ndarray]  # among all the samples that were handed in, person by person


def kept_samples(people: Sequence[Person], features: Features, limit: int) -> Kept:
    chosen = [varied_samples(samples, features, limit) for samples in people]
    starts = np.cumsum([0, *map(len, people)])
    return Kept(
        [person.only(rows.tolist()) for person, rows in zip(people, chosen, strict=True)],
        [start + rows for start, rows in zip(starts, chosen, strict=False)],
    )


def varied_samples(samples: Sequence[Sample], features: Features, limit: int) -> np.ndarray:
    if len(samples) <= limit:
        return np.arange(len(samples))
    return most_varied(unit(extract(features, list(samples))), limit)


def by_count(people: People) -> list[np.ndarray]:
    """Groups of people who have equally many samples, and so can be stacked."""
    counts = np.array([len(samples) for samples in people])
    return [np.flatnonzero(counts == count) for count in np.unique(counts)]


def points_of(people: People, features: Features, encoder: Encoder) -> np.ndarray:
    """(T, k, M, d), for k people with M samples each."""
    points = encoder.points(extract(features, [face for samples in people for face in samples]))
    return points.reshape(len(points), len(people), len(people[0]), -1)


def chance_of(bases: np.ndarray, unrelated: np.ndarray) -> np.ndarray:
    """(k, 2): the mean and deviation of an unrelated patch's closeness to each person.

    More samples explain more of any patch, and this is what levels unequal counts.
    """
    closeness = -np.log(residuals(bases, unrelated)).reshape(-1, bases.shape[1])
    low, middle, high = np.quantile(closeness, [0.2, 0.5, 0.8], axis=0)
    return np.column_stack([middle, np.maximum((high - low) / 1.68, 0.01)]).astype(np.float32)


def enrol(
    people: Sequence[Person],
    build: Builder,
    progress: Progress = lambda fraction: None,
    scratch: Path | None = None,
) -> tuple[Roster, list[np.ndarray]]:
    """The people's roster, and for each person their (T, M) left-out residuals."""
    batches = [
        group[part] for group in by_count(people) for part in slices(len(group), BLOCK_PEOPLE)
    ]
    left_out: list[np.ndarray] = []

    def built() -> Iterator[Block]:
        for batch in batches:
            start, end = np.array([len(left_out), len(left_out) + len(batch)]) / len(people)
            some = [people[k] for k in batch]
            block, own = _large_block(some, build, stage(progress, start, end))
            left_out.extend(own.swapaxes(0, 1))
            yield block

    blocks = spilled(built(), scratch) if scratch else list(built())
    slots = np.argsort(np.concatenate([np.empty(0, int), *batches]))
    return Roster(blocks, slots), [left_out[slot] for slot in slots]


def _large_block(
    people: Sequence[Person], build: Builder, progress: Progress
) -> tuple[Block, np.ndarray]:
    step = max(SAMPLES_AT_ONCE // len(people[0]), 1)
    parts = map_slices(lambda part: build(people[part]), len(people), step, progress)
    blocks, left_out = zip(*parts, strict=True)
    return Block.joined(blocks), np.concatenate(left_out, axis=1)

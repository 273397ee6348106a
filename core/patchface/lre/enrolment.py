"""Builds people's blocks from their samples, with the shared parts fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from patchface.lre.embedding import NO_EMBEDDINGS, Embedder, Known
from patchface.lre.encoder import Encoder, extract
from patchface.lre.features import Size
from patchface.lre.parallel import map_slices, slices, stage
from patchface.lre.patches import unit
from patchface.lre.roster import BLOCK_PEOPLE, Block, Roster
from patchface.lre.shortlist import sketch_of
from patchface.lre.subspaces import most_varied, residuals, subspace_bases
from patchface.models.engine import People, Progress, Sample

SAMPLES_AT_ONCE = 64


def varied_samples(
    samples: Sequence[Sample], size: Size, gradients: bool, limit: int
) -> np.ndarray:
    """Positions of the samples that go into a person's subspaces."""
    if len(samples) <= limit:
        return np.arange(len(samples))
    return most_varied(unit(extract(samples, size, gradients)), limit)


def by_count(people: People) -> list[np.ndarray]:
    """Groups of people who have equally many samples, and so can be stacked."""
    counts = np.array([len(samples) for samples in people])
    return [np.flatnonzero(counts == count) for count in np.unique(counts)]


@dataclass(frozen=True)
class Enroller:
    encoder: Encoder
    ridge: float
    unrelated: np.ndarray  # (T, j, d): patches of nobody in particular
    embedder: Embedder | None
    known: Known = field(default_factory=dict)

    def roster(
        self, people: People, progress: Progress = lambda fraction: None
    ) -> tuple[Roster, list[np.ndarray]]:
        """The people's roster, and for each person their (T, M) left-out residuals."""
        batches = [
            group[part] for group in by_count(people) for part in slices(len(group), BLOCK_PEOPLE)
        ]
        blocks: list[Block] = []
        left_out: list[np.ndarray] = []
        for batch in batches:
            start, end = np.array([len(left_out), len(left_out) + len(batch)]) / len(people)
            block, own = self._large_block([people[k] for k in batch], stage(progress, start, end))
            blocks.append(block)
            left_out.extend(own.swapaxes(0, 1))
        slots = np.argsort(np.concatenate([np.empty(0, int), *batches]))
        return Roster(blocks, slots), [left_out[slot] for slot in slots]

    def _large_block(self, people: People, progress: Progress) -> tuple[Block, np.ndarray]:
        step = max(SAMPLES_AT_ONCE // len(people[0]), 1)
        parts = map_slices(lambda part: self._block(people[part]), len(people), step, progress)
        blocks, left_out = zip(*parts, strict=True)
        return Block.joined(blocks), np.concatenate(left_out, axis=1)

    def _block(self, people: People) -> tuple[Block, np.ndarray]:
        features = self.encoder.features([face for samples in people for face in samples])
        points = self.encoder.points(features)
        points = points.reshape(len(points), len(people), len(people[0]), -1)
        bases, left_out = subspace_bases(points, self.ridge)
        embedded = [
            self.embedder.of_person(samples, self.known) if self.embedder else NO_EMBEDDINGS
            for samples in people
        ]
        block = Block(
            bases=bases,
            chance=self._chance(bases),
            sketch=sketch_of(points),
            templates=np.stack([person.templates for person in embedded]),
            views=np.stack([person.views for person in embedded]),
            digests=np.stack([person.digests for person in embedded]),
        )
        return block, left_out

    def _chance(self, bases: np.ndarray) -> np.ndarray:
        """More samples explain more of any patch. This is what levels unequal counts."""
        closeness = -np.log(residuals(bases, self.unrelated)).reshape(-1, bases.shape[1])
        low, middle, high = np.quantile(closeness, [0.2, 0.5, 0.8], axis=0)
        return np.column_stack([middle, np.maximum((high - low) / 1.68, 0.01)]).astype(np.float32)

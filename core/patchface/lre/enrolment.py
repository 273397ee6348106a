"""Builds people's blocks from their samples, with the shared parts fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from patchface.lre import embedding
from patchface.lre.embedding import Embedder
from patchface.lre.encoder import Encoder, extract
from patchface.lre.features import Size
from patchface.lre.parallel import map_slices, slices
from patchface.lre.patches import unit
from patchface.lre.roster import BLOCK_PEOPLE, Block, Roster
from patchface.lre.shortlist import sketch_of
from patchface.lre.subspaces import most_varied, residuals, subspace_bases
from patchface.models.engine import People, Progress, Sample

SAMPLES_AT_ONCE = 64


def varied_samples(samples: Sequence[Sample], size: Size, gradients: bool, limit: int) -> np.ndarray:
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

    def roster(
        self,
        people: People,
        known: Mapping[int, np.ndarray],
        progress: Progress = lambda fraction: None,
    ) -> tuple[Roster, list[np.ndarray]]:
        """The people's roster, and for each person their (T, M) left-out residuals."""
        batches = [
            group[part]
            for group in by_count(people)
            for part in slices(len(group), BLOCK_PEOPLE)
        ]
        blocks, left_out, done = [], {}, 0
        for batch in batches:
            block, own = self._large_block(
                [people[person] for person in batch],
                known,
                lambda fraction: progress((done + fraction * len(batch)) / len(people)),  # noqa: B023
            )
            blocks.append(block)
            left_out |= dict(zip(batch, own.swapaxes(0, 1), strict=True))
            done += len(batch)
        slots = np.argsort(np.concatenate([np.empty(0, int), *batches]))
        return Roster(blocks, slots), [left_out[person] for person in range(len(people))]

    def _large_block(
        self, people: People, known: Mapping[int, np.ndarray], progress: Progress
    ) -> tuple[Block, np.ndarray]:
        step = max(SAMPLES_AT_ONCE // len(people[0]), 1)
        parts = map_slices(lambda part: self._block(people[part], known), len(people), step, progress)
        blocks, left_out = zip(*parts, strict=True)
        return Block.joined(blocks), np.concatenate(left_out, axis=1)

    def _block(self, people: People, known: Mapping[int, np.ndarray]) -> tuple[Block, np.ndarray]:
        faces = [face for samples in people for face in samples]
        shape = len(people), len(people[0])
        points = self.encoder.points(self.encoder.features(faces))
        points = points.reshape(len(points), *shape, -1)
        bases, left_out = subspace_bases(points, self.ridge)
        if self.embedder:
            embeddings, digests = self.embedder.of_gallery(faces, known)
        else:
            embeddings = np.empty((len(faces), 0, embedding.LENGTH), np.float32)
            digests = np.zeros(len(faces), np.int64)
        embeddings = embeddings.reshape(*shape, *embeddings.shape[1:])
        block = Block(
            bases=bases,
            chance=self._chance(bases),
            sketch=sketch_of(points) if self.encoder.gradients else np.empty((shape[0], 0), "f4"),
            templates=unit(embeddings.sum(axis=1)),
            embeddings=embeddings,
            digests=digests.reshape(shape),
        )
        return block, left_out

    def _chance(self, bases: np.ndarray) -> np.ndarray:
        """More samples explain more of any patch. This is what levels unequal counts."""
        closeness = -np.log(residuals(bases, self.unrelated)).reshape(-1, bases.shape[1])
        low, middle, high = np.quantile(closeness, [0.2, 0.5, 0.8], axis=0)
        return np.column_stack([middle, np.maximum((high - low) / 1.68, 0.01)]).astype(np.float32)

"""The modular methods, which judge a fixed grid of blocks one by one: DEF and Block-SRC."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from patchface.baselines.lrc import RIDGE, span_bases, span_distances
from patchface.holistic.descriptors import Describer, unit_rows
from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.models.engine import Params
from patchface.samples import Sample
from patchface.sparse.dictionary import MAX_SAMPLES, Coding, Dictionary, prepare_dictionary
from patchface.sparse.params import CodingParams
from patchface.stored import stored


class BlockParams(Params):
    projection: ClassVar[str] = "none"
    dimensions: ClassVar[int] = 0


class BlockSrcParams(BlockParams, CodingParams):
    pass


@dataclass(frozen=True)
class Grid:
    """The defaults are those of the LRE paper's experiments."""

    rows: int = stored("rows", 4)
    columns: int = stored("columns", 2)
    height: int = stored("height", 12)  # of a block, in pixels
    width: int = stored("width", 9)

    @property
    def face_shape(self) -> tuple[int, int]:
        return self.rows * self.height, self.columns * self.width

    def split(self, faces: np.ndarray) -> np.ndarray:
        """(n, pixels) to unit rows (blocks, n, pixels of a block)."""
        grid = faces.reshape(-1, self.rows, self.height, self.columns, self.width)
        blocks = grid.transpose(1, 3, 0, 2, 4)
        return unit_rows(blocks.reshape(self.rows * self.columns, -1, self.height * self.width))


@dataclass(frozen=True)
class BlockEngine(HolisticEngine):
    grid: Grid = stored("grid", Grid())

    @classmethod
    def choose_describer(cls, samples: Sequence[Sample], params: Any) -> Describer:
        return Describer(cls.grid.face_shape)


@dataclass(frozen=True)
class DefEngine(BlockEngine):
    """Distance-based Evidence Fusion: LRC on each block, and the nearest block decides."""

    ridge: float = stored("ridge", RIDGE)

    def prepare(self, atoms: np.ndarray) -> Arrays:
        bases = [span_bases(block, self.gallery, self.ridge) for block in self.grid.split(atoms)]
        return {"bases": np.stack(bases)}

    def rank(self, probes: Probes) -> Ranking:
        blocks = zip(self.grid.split(probes.features), self.prepared["bases"], strict=True)
        distances = [span_distances(block, bases, self.gallery) for block, bases in blocks]
        return Ranking(1 - np.min(distances, axis=0))


@dataclass(frozen=True)
class BlockSrcEngine(BlockEngine):
    """SRC on each block, and the blocks vote. Their mean score settles a tie."""

    max_samples = MAX_SAMPLES

    coding: Coding = stored("coding", Coding())

    def prepare(self, atoms: np.ndarray) -> Arrays:
        blocks = [
            prepare_dictionary(block, self.params, self.coding) for block in self.grid.split(atoms)
        ]
        return {name: np.stack([block[name] for block in blocks]) for name in blocks[0]}

    def rank(self, probes: Probes) -> Ranking:
        rankings = []
        for index, block in enumerate(self.grid.split(probes.features)):
            arrays = {name: stacked[index] for name, stacked in self.prepared.items()}
            dictionary = Dictionary(arrays, self.gallery, self.params, self.coding)
            rankings.append(dictionary.rank(block, dictionary.code(block)))
        scores = np.stack([ranking.scores for ranking in rankings])
        votes = (scores == scores.max(axis=2, keepdims=True)) & (scores > 0)
        return Ranking(
            (votes.sum(axis=0) + scores.mean(axis=0)) / (len(scores) + 1),
            np.min(np.stack([ranking.converged for ranking in rankings]), axis=0),
        )

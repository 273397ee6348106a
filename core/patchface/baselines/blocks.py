"""The modular methods, which judge a fixed grid of blocks one by one: DEF and Block-SRC."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from patchface.baselines.lrc import span_bases, span_distances
from patchface.holistic.descriptors import Describer, unit_rows
from patchface.holistic.engine import Arrays, HolisticEngine, Probes, Ranking
from patchface.models.engine import Params
from patchface.samples import Sample
from patchface.sparse.dictionary import MAX_SAMPLES, Dictionary, prepare_dictionary
from patchface.sparse.params import CodingParams

ROWS, COLUMNS = 4, 2
HEIGHT, WIDTH = 12, 9


class BlockParams(Params):
    projection: ClassVar[str] = "none"
    dimensions: ClassVar[int] = 0


class BlockSrcParams(BlockParams, CodingParams):
    pass


def split_blocks(faces: np.ndarray) -> np.ndarray:
    """(n, pixels) to unit rows (blocks, n, pixels of a block)."""
    grid = faces.reshape(-1, ROWS, HEIGHT, COLUMNS, WIDTH).transpose(1, 3, 0, 2, 4)
    return unit_rows(grid.reshape(ROWS * COLUMNS, -1, HEIGHT * WIDTH))


class BlockEngine(HolisticEngine):
    @classmethod
    def choose_describer(cls, samples: Sequence[Sample], params: Any) -> Describer:
        return Describer((ROWS * HEIGHT, COLUMNS * WIDTH))


class DefEngine(BlockEngine):
    """Distance-based Evidence Fusion: LRC on each block, and the nearest block decides."""

    def prepare(self, atoms: np.ndarray) -> Arrays:
        return {"bases": np.stack([span_bases(part, self.gallery) for part in split_blocks(atoms)])}

    def rank(self, probes: Probes) -> Ranking:
        blocks = zip(split_blocks(probes.features), self.prepared["bases"], strict=True)
        distances = [span_distances(block, bases, self.gallery) for block, bases in blocks]
        return Ranking(1 - np.min(distances, axis=0))


class BlockSrcEngine(BlockEngine):
    """SRC on each block, and the blocks vote. Their mean score settles a tie."""

    max_samples = MAX_SAMPLES

    def prepare(self, atoms: np.ndarray) -> Arrays:
        blocks = [prepare_dictionary(block, self.params) for block in split_blocks(atoms)]
        return {name: np.stack([block[name] for block in blocks]) for name in blocks[0]}

    def rank(self, probes: Probes) -> Ranking:
        rankings = []
        for index, block in enumerate(split_blocks(probes.features)):
            arrays = {name: stacked[index] for name, stacked in self.prepared.items()}
            dictionary = Dictionary(arrays, self.gallery, self.params)
            rankings.append(dictionary.rank(block, dictionary.code(block)))
        scores = np.stack([ranking.scores for ranking in rankings])
        votes = (scores == scores.max(axis=2, keepdims=True)) & (scores > 0)
        return Ranking(
            (votes.sum(axis=0) + scores.mean(axis=0)) / (len(scores) + 1),
            np.min(np.stack([ranking.converged for ranking in rankings]), axis=0),
        )

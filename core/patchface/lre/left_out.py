"""Scores gallery samples on the path that serves, each without itself."""

from collections.abc import Sequence

import numpy as np

from patchface.lre.parallel import map_slices
from patchface.lre.patches import unit
from patchface.lre.scoring import Comparison, Own, Scorer
from patchface.models.engine import People, Progress

MOST_PROBES = 3000


def left_out_comparisons(
    scorer: Scorer, people: People, own_residuals: Sequence[np.ndarray], progress: Progress
) -> tuple[np.ndarray, list[tuple[Comparison, np.ndarray]]]:
    """The (person, sample) pairs tried, and batch by batch their comparison and occlusion."""
    pairs = np.array([(k, i) for k, samples in enumerate(people) for i in range(len(samples))])
    drawn = np.random.default_rng(scorer.params.seed).permutation(len(pairs))[:MOST_PROBES]
    pairs = pairs[np.sort(drawn)]
    stored = {
        int(person): block.embeddings[place, :, 0]
        for block, which, places in scorer.roster.located(np.arange(len(people)))
        for person, place in zip(which, places, strict=True)
        if block.embeddings.size
    }

    def compare(part: slice) -> tuple[Comparison, np.ndarray]:
        batch = pairs[part]
        probes = scorer.read([people[k][i] for k, i in batch])
        embeddings, cosine = None, np.empty(0)
        if stored:
            embeddings = np.stack([stored[k][i] for k, i in batch])
            rest = unit(np.stack([stored[k].sum(axis=0) for k, _ in batch]) - embeddings)
            cosine = np.einsum("nd,nd->n", embeddings, rest)
        own = Own(batch[:, 0], np.column_stack([own_residuals[k][:, i] for k, i in batch]), cosine)
        return scorer.compare(probes, embeddings, own), probes.occlusion

    return pairs, map_slices(compare, len(pairs), scorer.batch_size, progress)

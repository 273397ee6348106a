"""Scores gallery samples on the path that serves, each without itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from patchface.lre.fusion import SHARES, Fusion
from patchface.lre.parallel import map_slices
from patchface.lre.patches import unit
from patchface.lre.scoring import Comparison, Own, Scorer
from patchface.models.engine import LeftOut, People, Progress

MOST_PROBES = 3000


@dataclass(frozen=True)
class Trial:
    """A batch of gallery samples, compared as probes."""

    person: np.ndarray  # (n,)
    sample: np.ndarray  # (n,): position among all the samples
    has_mate: np.ndarray  # (n,)
    comparison: Comparison

    def outcome(self, fusion: Fusion) -> LeftOut:
        people, match = self.comparison.people, self.comparison.match(fusion)
        own = np.searchsorted(people, self.person)
        match[~self.has_mate, own[~self.has_mate]] = np.nan
        found = LeftOut.from_matches(self.sample, own, match)
        return replace(found, rival=people[found.rival])

    def margins(self) -> np.ndarray:
        """(shares, samples): the own person's lead at each share of the embedding."""
        outcomes = [self.outcome(Fusion(share)) for share in SHARES]
        leads = np.array([outcome.genuine - outcome.impostor for outcome in outcomes])
        return leads[:, np.isfinite(leads[0])]


def run_trials(
    scorer: Scorer,
    people: People,
    positions: Sequence[np.ndarray],
    own_residuals: Sequence[np.ndarray],
    progress: Progress,
) -> list[Trial]:
    """`positions` gives each person's samples' places among all that were handed in."""
    pairs = np.array([(k, i) for k, samples in enumerate(people) for i in range(len(samples))])
    drawn = np.random.default_rng(scorer.params.seed).permutation(len(pairs))[:MOST_PROBES]
    pairs = pairs[np.sort(drawn)]
    embeddings = {
        person: block.views[place, : len(people[person])]
        for block, which, places in scorer.roster.located(np.arange(len(people)))
        for person, place in zip(which, places, strict=True)
    }

    def trial(part: slice) -> Trial:
        batch = pairs[part]
        embedded = cosine = np.empty(0)
        if scorer.embedder:
            embedded = np.stack([embeddings[k][i] for k, i in batch])
            rest = unit(np.stack([embeddings[k].sum(axis=0) for k, _ in batch]) - embedded)
            cosine = np.einsum("nd,nd->n", embedded, rest)
        squared = np.column_stack([own_residuals[k][:, i] for k, i in batch])
        own = Own(batch[:, 0], squared, embedded, cosine)
        return Trial(
            own.person,
            np.array([positions[k][i] for k, i in batch]),
            np.array([len(people[k]) > 1 for k, _ in batch]),
            scorer.compare([people[k][i] for k, i in batch], own=own),
        )

    return map_slices(trial, len(pairs), scorer.batch_size, progress)


def outcomes(trials: Sequence[Trial], fusion: Fusion) -> LeftOut:
    parts = [vars(trial.outcome(fusion)).values() for trial in trials]
    return LeftOut(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

"""Picks the few people whose patches are worth scoring."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.lre.rounding import products, to_bytes
from patchface.samples import InputKind
from patchface.stored import Arrays, stored


@dataclass(frozen=True)
class Shortlist:
    """The defaults were chosen by `python -m benchmarks.shortlist`."""

    # In photos the embedding says far more than the patches, so it picks alone, with no sketch.
    by_embedding: bool = stored("by_embedding", False)
    # Beyond this many people, only a few get a match at all.
    beyond: int = stored("beyond", 256)
    # The range of a whitened patch's coordinates. The first few say more about the light.
    sketched: tuple[int, ...] = stored("sketched", (8, 20))
    picked: int = stored("picked", 32)  # by the members together
    # People who are always scored, whatever the probe, to show what a non-match looks like.
    cohort: int = stored("cohort", 64)
    # Where the embedding is sure, the patches only order its best few. Plain choices.
    picked_when_sure: int = stored("picked_when_sure", 5)
    cohort_when_sure: int = stored("cohort_when_sure", 16)

    @classmethod
    def for_model(cls, input: InputKind, embedded: bool) -> Self:
        return cls(by_embedding=embedded and input == "photo")

    def facts(self, points: np.ndarray) -> Arrays:
        """From (T, k, M, d). The (k, S) sketch is some coordinates of a person's mean patches."""
        if self.by_embedding:
            return {}
        means = points[..., slice(*self.sketched)].sum(axis=2).swapaxes(0, 1)
        return {"sketch": to_bytes(unit(means).reshape(len(means), -1))}

    def cohort_of(self, roster: Roster) -> np.ndarray:
        return _spread(self.cohort, len(roster))

    def of(
        self, roster: Roster, points: np.ndarray, weights: np.ndarray, cosines: np.ndarray | None
    ) -> np.ndarray:
        """Who may be the one probe of these (T, 1, d) points and (T, 1) weights."""
        members = [] if cosines is None else [cosines[0]]
        if not self.by_embedding:
            probe = (unit(points[:, 0, slice(*self.sketched)]) * weights).reshape(-1, 1)
            sketches = (block.facts["sketch"] for block in roster.blocks)
            members.append(roster.gather([products(each, probe).ravel() for each in sketches]))
        return np.concatenate([_best(each, self.picked // len(members)) for each in members])

    def when_sure(self, cosines: np.ndarray, cohort: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of P people with these cosines: whose patches to score, and the cohort among them."""
        members = np.flatnonzero(cohort)
        fewer = members[_spread(self.cohort_when_sure, len(members))]
        best = _best(cosines, self.picked_when_sure)
        return np.array(sorted({*fewer.tolist(), *best.tolist()})), fewer

    def spares(self, people: int) -> bool:
        return self.by_embedding and people > 2 * self.cohort_when_sure


def _spread(count: int, among: int) -> np.ndarray:
    return np.arange(count) * among // count


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    seen = np.flatnonzero(scores > -np.inf)
    return seen[np.argpartition(-scores[seen], count)[:count]]

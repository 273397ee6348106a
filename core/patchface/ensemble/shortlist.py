"""In a large gallery, picks the few people whose patches are worth scoring."""

from dataclasses import dataclass

import numpy as np

from patchface.ensemble.reading import Reading
from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.stored import stored


@dataclass(frozen=True)
class Shortlist:
    """The defaults were chosen by `python -m benchmarks.shortlist`."""

    # Up to this many people, scoring everybody is as quick as choosing among them.
    beyond: int = stored("beyond", 256)
    # The range of a whitened patch's coordinates. The first few say more about the light.
    sketched: tuple[int, ...] = stored("sketched", (8, 20))
    per_member: int = stored("per_member", 16)
    # People who are always scored, whatever the probe, to show what a non-match looks like.
    cohort: int = stored("cohort", 64)

    def sketch(self, points: np.ndarray) -> np.ndarray:
        """(T, k, M, d) to (k, S): some coordinates of each person's mean patches."""
        means = points[..., slice(*self.sketched)].sum(axis=2).swapaxes(0, 1)
        return unit(means).reshape(len(means), -1)

    def of(
        self, roster: Roster, read: Reading, cosines: np.ndarray | None, also: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (P,) people to score for one probe, and (1, P): which of them are the cohort."""
        probe = (unit(read.points[:, 0, slice(*self.sketched)]) * read.weights).ravel()
        likeness = roster.gather([block.facts["sketch"] @ probe for block in roster.blocks])
        members = [likeness] if cosines is None else [likeness, cosines[0]]
        best = [np.argpartition(-each, self.per_member)[: self.per_member] for each in members]
        cohort = np.arange(self.cohort) * len(roster) // self.cohort
        people = np.unique(np.concatenate([cohort, *best, cohort if also is None else also]))
        return people, np.isin(people, cohort)[None]

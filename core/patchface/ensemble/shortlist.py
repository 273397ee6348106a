"""In a large gallery, picks the few people whose patches are worth scoring."""

import numpy as np

from patchface.lre.patches import unit
from patchface.lre.roster import Roster

# Up to this many people, scoring everybody is as quick as choosing among them.
EXHAUSTIVE_PEOPLE = 256
# Of a whitened patch's coordinates. The first few say more about the light than the person.
SKETCHED = slice(8, 20)
PER_MEMBER = 16
# People who are always scored, whatever the probe, to show what a non-match looks like.
COHORT = 64


def sketch_of(points: np.ndarray) -> np.ndarray:
    """(T, k, M, d) to (k, S): some coordinates of each person's mean patches."""
    means = points[..., SKETCHED].sum(axis=2).swapaxes(0, 1)
    return unit(means).reshape(len(means), -1)


def shortlist(
    roster: Roster,
    points: np.ndarray,
    weights: np.ndarray,
    cosines: np.ndarray | None,
    also: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray]:
    """The people to score for one probe's (T, 1, d) points, and which of them are the cohort."""
    probe = (unit(points[:, 0, SKETCHED]) * weights).ravel()
    likeness = roster.gather([block.facts["sketch"] @ probe for block in roster.blocks])
    members = [likeness] if cosines is None else [likeness, cosines[0]]
    best = [np.argpartition(-member, PER_MEMBER)[:PER_MEMBER] for member in members]
    cohort = np.arange(COHORT) * len(roster) // COHORT
    people = np.unique(np.concatenate([cohort, *best, cohort if also is None else also]))
    return people, np.isin(people, cohort)

"""Gallery samples as probes, each scored against a gallery that lacks it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from patchface.lre.enrolment import Kept
from patchface.models.engine import LeftOut
from patchface.samples import Sample

MOST_PROBES = 3000  # a plain choice, which bounds the time


@dataclass(frozen=True)
class OwnSamples:
    """n of the gallery's samples."""

    kept: Kept
    left_out: Sequence[np.ndarray]  # each person's (T, M) left-out residuals
    person: np.ndarray  # (n,)
    row: np.ndarray  # (n,): position among that person's kept samples

    @classmethod
    def drawn(cls, kept: Kept, left_out: Sequence[np.ndarray], seed: int) -> "OwnSamples":
        pairs = np.array([(k, i) for k, own in enumerate(kept.people) for i in range(len(own))])
        drawn = np.random.default_rng(seed).permutation(len(pairs))[:MOST_PROBES]
        return cls(kept, left_out, *pairs[np.sort(drawn)].T)

    def __len__(self) -> int:
        return len(self.person)

    def __getitem__(self, part: slice) -> "OwnSamples":
        return replace(self, person=self.person[part], row=self.row[part])

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.person, self.row, strict=True))

    @property
    def counts(self) -> np.ndarray:
        """(n,): how many samples each one's person has."""
        return np.array([len(self.kept.people[k]) for k in self.person])

    @property
    def faces(self) -> list[Sample]:
        return [self.kept.people[k][i] for k, i in self.pairs]

    def leave_out(self, squared: np.ndarray, people: np.ndarray) -> np.ndarray:
        """Put Eq. 20's values into (T, n, P) residuals. Returns their (n, P) places."""
        own = people == self.person[:, None]
        squared[:, own] = np.column_stack([self.left_out[k][:, i] for k, i in self.pairs])
        return own

    def outcome(self, match: np.ndarray, people: np.ndarray) -> LeftOut:
        """From the samples' (n, P) matches with these people."""
        own = np.searchsorted(people, self.person)
        alone = self.counts == 1
        match[alone, own[alone]] = np.nan
        positions = np.array([self.kept.positions[k][i] for k, i in self.pairs])
        found = LeftOut.from_matches(positions, own, match)
        return replace(found, rival=people[found.rival])

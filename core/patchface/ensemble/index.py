"""In a very large gallery, finds the people whose prototypes may be nearest to a probe.

A prototype's code says on which side it lies of each of some fixed planes. The more two codes
differ, the wider the angle between their vectors. Nothing is learned from anybody, and the codes
are made anew from a file's prototypes as it loads, so an erased person is in no index.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from patchface.lre.roster import Roster

# Chosen by `python -m benchmarks.shortlist`.
INDEX_BEYOND = 4096  # Up to so many people, the exact product is as quick.
BITS = 512
NEAREST = 384
MOST_RECENT = 4096  # A plain choice: so many codes may be copied at each enrolment.


@dataclass(frozen=True)
class Index:
    """Codes are (prototypes, words, people), so that one word of everybody's lies together."""

    settled: np.ndarray
    recent: np.ndarray
    rows: np.ndarray  # (K,): each person's place among the settled and then the recent

    @classmethod
    def of(cls, roster: Roster) -> Self:
        codes = np.dstack([_codes(block.facts["prototypes"]) for block in roster.blocks])
        return cls(codes, codes[..., :0], roster.slots)

    def edited(self, keep: np.ndarray, added: Roster) -> Self:
        edited = replace(self, rows=self.rows[keep])
        if len(added):
            new, end = self.of(added), self.settled.shape[2] + self.recent.shape[2]
            rows = np.concatenate([edited.rows, new.rows + end])
            edited = replace(self, recent=np.dstack([self.recent, new.settled]), rows=rows)
        if edited.recent.shape[2] <= MOST_RECENT:
            return edited
        codes = np.dstack([edited.settled, edited.recent]).take(edited.rows, axis=2)
        return type(self)(codes, codes[..., :0], np.arange(len(edited.rows)))

    def nearest(self, vector: np.ndarray, prototype: int) -> np.ndarray:
        words = _codes(vector[None, None])[0]
        parts = [_differences(codes[prototype], words) for codes in (self.settled, self.recent)]
        differences = np.concatenate(parts).take(self.rows)
        count = min(NEAREST, len(differences) - 1)
        return np.flatnonzero(differences <= np.partition(differences, count)[count])


@dataclass(frozen=True)
class Search:
    """Whose prototypes a probe meets: everybody's, or those that an index finds."""

    roster: Roster
    index: Index | None
    always: np.ndarray  # people who are met whatever the index says

    def cosines(self, vectors: np.ndarray, prototype: int) -> np.ndarray:
        """(n, K) of unit vectors, with -inf for the people who were passed over."""
        roster = self.roster
        if self.index is None:
            return roster.gather(
                [vectors @ block.facts["prototypes"][:, prototype].T for block in roster.blocks]
            )
        cosines = np.full((len(vectors), len(roster)), -np.inf, np.float32)
        for row, vector in zip(cosines, vectors, strict=True):
            people = np.concatenate([self.index.nearest(vector, prototype), self.always])
            row[people] = roster.fact("prototypes", people, prototype) @ vector
        return cosines


def _differences(codes: np.ndarray, words: np.ndarray) -> np.ndarray:
    total = np.zeros(codes.shape[1], np.uint16)
    for everybodys, word in zip(codes, words, strict=True):
        total += np.bitwise_count(everybodys ^ word)
    return total


def _codes(vectors: np.ndarray) -> np.ndarray:
    """(k, prototypes, length) to (prototypes, words, k)."""
    people, prototypes, length = vectors.shape
    sides = np.packbits(vectors.reshape(-1, length) @ _planes(length) > 0, axis=1)
    return sides.view(np.uint64).reshape(people, prototypes, -1).transpose(1, 2, 0).copy()


@cache
def _planes(length: int) -> np.ndarray:
    """(length, BITS) normals. Those at right angles to each other say more than any at random."""
    shape = (-(-BITS // length), length, min(length, BITS))
    frames = np.linalg.qr(np.random.default_rng(0).standard_normal(shape))[0]
    return np.hstack(list(frames))[:, :BITS].astype(np.float32)

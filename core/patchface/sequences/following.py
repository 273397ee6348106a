"""Gathers the faces of successive frames into trails, one for each person's appearance.

Place alone never links two faces, so people who cross or swap places stay apart.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from patchface.sequences.likeness import ALIKE, BARELY_CHANGED, Sighting, same_person_cosine
from patchface.sequences.looks import Look
from patchface.vision.embedder import Embedder

FACES_KEPT = 6  # the best of a trail, on which it is identified
PATIENCE = 2.0  # A trail ends when its face has been out of sight for so many seconds.
NEAR = 1.5  # in heights of a face
NEARNESS_WORTH = 0.05  # Place only decides between faces that are about as alike.


@dataclass(eq=False)
class Trail:
    first: Sighting
    last: Sighting
    best: list[Sighting]  # best first
    count: int = 1
    _vectors: np.ndarray | None = None  # the sum of those that were needed to follow it

    def extend(self, sighting: Sighting) -> None:
        self.last, self.count = sighting, self.count + 1
        ranked = sorted([*self.best, sighting], key=lambda each: -each.face.quality.score)
        self.best = ranked[:FACES_KEPT]

    def likeness(self, sighting: Sighting) -> float:
        """By sketches. One frame alone would not do, since a detector places each differently."""
        return max(float(seen.sketch @ sighting.sketch) for seen in [self.last, *self.best])

    def cosine(self, sighting: Sighting) -> float:
        vectors = self._sum()
        return float(vectors @ sighting.vector / max(np.linalg.norm(vectors), 1e-9))

    def learn(self, sighting: Sighting) -> None:
        self._vectors = self._sum() + sighting.vector

    def _sum(self) -> np.ndarray:
        if self._vectors is None:
            self._vectors = self.best[0].vector
        return self._vectors


@dataclass
class Follower:
    """Without an embedder it goes by sketches alone, and errs more often."""

    embedder: Embedder | None
    open: list[Trail] = field(default_factory=list)

    def see(self, look: Look) -> list[Trail]:
        """Returns the trails that have ended."""
        trails = list(self.open)
        new = [Sighting(look.number, look.seconds, face, self.embedder) for face in look.faces]
        _link(trails, new, _unchanged)
        if self.embedder and trails and new:
            least = same_person_cosine(self.embedder)
            for trail, sighting in _link(trails, new, lambda *pair: Trail.cosine(*pair) - least):
                trail.learn(sighting)
        else:
            _link(trails, new, _alike)
        ended = [trail for trail in trails if look.seconds - trail.last.seconds > PATIENCE]
        self.open = [trail for trail in self.open if trail not in ended]
        self.open += [Trail(sighting, sighting, [sighting]) for sighting in new]
        return ended


def _unchanged(trail: Trail, sighting: Sighting) -> float:
    if trail.last.distance_to(sighting) > NEAR:
        return 0
    return trail.likeness(sighting) - BARELY_CHANGED


def _alike(trail: Trail, sighting: Sighting) -> float:
    return trail.likeness(sighting) - ALIKE


def _link(
    trails: list[Trail], sightings: list[Sighting], margin: Callable[[Trail, Sighting], float]
) -> list[tuple[Trail, Sighting]]:
    """Extends trails by sightings with a positive margin, and takes both off their lists."""

    def gain(pair: tuple[Trail, Sighting]) -> float:
        return margins[pair] + NEARNESS_WORTH / (1 + pair[0].last.distance_to(pair[1]))

    margins = {pair: margin(*pair) for pair in product(trails, sightings)}
    linked = []
    for trail, sighting in sorted((p for p in margins if margins[p] > 0), key=gain, reverse=True):
        if trail in trails and sighting in sightings:
            trail.extend(sighting)
            trails.remove(trail)
            sightings.remove(sighting)
            linked.append((trail, sighting))
    return linked

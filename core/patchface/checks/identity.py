"""Whether a face is the named person's, or somebody else's who is enrolled.

This goes by the embedding alone, so it is the same whichever method a gallery is trained with.
Every match is a cosine, in standard deviations of the cosine between strangers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from patchface.checks.usable import is_lost
from patchface.vision import Vision
from patchface.vision.calibration import Calibration
from patchface.vision.quality import Quality

Grade = Literal["clear", "hard", "lost"]
Fit = Literal["same", "doubtful", "different"]

# Chosen on the first third of LFW, CFP and MFR2. Each pair is for clear faces, then for hard ones.
DIFFERENT_BELOW = (2.6, 1.2)
DOUBTFUL_BELOW = (3.8, 3.0)
ANOTHERS_FROM = (4.8, 5.8)
# Beyond so many people, the last pair rises with the log of their number, as strangers' best does.
CROWD, CROWD_SLOPE = 200, 0.35
# Plain choices.
CLEAR_SCORE = 0.9
LONE_PHOTO = 1.5  # is taken off the match to a single one of a person's photos
TWIN_MARGIN = 2.0  # Another person must match this much better than the named one.


@dataclass(frozen=True, eq=False)
class Signature:
    vector: np.ndarray  # as the network gives it
    grade: Grade


def signature_of(sample: np.ndarray, quality: Quality, vision: Vision) -> Signature | None:
    """None without an embedder."""
    if vision.embedder is None:
        return None
    # Haar aligns too loosely for a poor match to say much.
    clear = vision.detector_name == "yunet" and quality.score >= CLEAR_SCORE
    grade: Grade = "clear" if clear and not quality.problems else "hard"
    return Signature(
        vision.embedder.embed_ahead(sample), "lost" if is_lost(sample, quality) else grade
    )


def match(face: Signature, own: Sequence[Signature], calibration: Calibration) -> float:
    """To a person's mean face, or to one photo that is unlike their others."""
    vectors = np.stack([each.vector for each in own])
    cosines = calibration.apply(np.vstack([vectors.sum(axis=0), vectors]))
    mean, *each = cosines @ calibration.apply(face.vector) / calibration.deviation
    return float(max(mean, max(each) - LONE_PHOTO))


def fit(face: Signature, own: Sequence[Signature], calibration: Calibration) -> Fit:
    matched, hard = match(face, own, calibration), _is_hard(face, own)
    if matched < DIFFERENT_BELOW[hard]:
        return "different"
    return "doubtful" if matched < DOUBTFUL_BELOW[hard] + calibration.caution else "same"


class Register:
    """The signatures that speak for each person. Not for several threads at once."""

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self._own: dict[str, list[Signature]] = {}
        self._rows: dict[str, int] = {}
        self._people: list[str] = []
        self._means = np.empty((0, calibration.axes.shape[1]), np.float32)  # with room to grow

    def of(self, person: str | None) -> list[Signature]:
        return list(self._own.get(person or "", []))

    def put(self, person: str, signatures: Sequence[Signature]) -> None:
        """In place of the person's earlier ones. With none, the person leaves."""
        self._remove(person)
        if own := [each for each in signatures if each.grade != "lost"]:
            row = len(self._people)
            if row == len(self._means):
                self._means = np.pad(self._means, ((0, row + 1), (0, 0)))
            self._means[row] = self.calibration.apply(np.sum([e.vector for e in own], axis=0))
            self._own[person], self._rows[person] = own, row
            self._people.append(person)

    def owner(self, face: Signature, named: str | None, own: Sequence[Signature]) -> str | None:
        """Whose face it surely is, if that is not the named person, whose signatures are `own`."""
        if not self._people or face.grade == "lost":
            return None
        calibration, count = self.calibration, len(self._people)
        matches = self._means[:count] @ calibration.apply(face.vector) / calibration.deviation
        if named in self._rows:
            matches[self._rows[named]] = -np.inf
        best = self._people[matches.argmax()]
        # Strangers resemble each other when both are masked, blurred or turned.
        both_hard = face.grade != "clear" and any(e.grade != "clear" for e in self._own[best])
        needed = ANOTHERS_FROM[both_hard] + calibration.caution
        needed += CROWD_SLOPE * math.log(max(count / CROWD, 1))
        if own:
            needed = max(needed, match(face, own, calibration) + TWIN_MARGIN)
        return best if matches.max() >= needed else None

    def _remove(self, person: str) -> None:
        if self._own.pop(person, None):
            row, last = self._rows.pop(person), self._people.pop()
            if last != person:
                self._people[row], self._rows[last] = last, row
                self._means[row] = self._means[len(self._people)]
            self._means[len(self._people)] = 0


def _is_hard(face: Signature, own: Sequence[Signature]) -> bool:
    return face.grade != "clear" or all(each.grade != "clear" for each in own)

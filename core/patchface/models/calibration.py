"""Turns a match into a confidence, by how rarely a stranger would match as well."""

import json
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from patchface.models.engine import LeftOut

# A confidence of one half is the match that one stranger in a hundred reaches.
REFERENCE_FPIR = 0.01
TAIL_SHARE = 0.15
CENSORED_SHARE = 0.015
# Fewer people, or fewer samples, than this cannot show how strangers score.
ENOUGH_PEOPLE = 8
ENOUGH_SAMPLES = 24
# A prior's scale counts as much as this many samples of the gallery's own tail.
PRIOR_TAIL_SAMPLES = 20
PRIORS = files(__package__) / "priors.json"


def threshold_for(fpir: float) -> float:
    return REFERENCE_FPIR / (REFERENCE_FPIR + fpir)


@dataclass(frozen=True)
class ImpostorTail:
    """A stranger beats match s with one given person at the rate exp((origin - s) / scale)."""

    origin: float
    scale: float

    @classmethod
    def through(cls, match: float, fpir: float, people: int, scale: float) -> Self:
        """The tail on which `fpir` of strangers reach `match` with any of so many people."""
        return cls(float(match + scale * np.log(fpir / people)), float(scale))

    def confidence(self, match: ArrayLike, people: int) -> np.ndarray:
        """Each further person is one more chance of a false match."""
        log_odds = (np.asarray(match, float) - self.origin) / self.scale
        log_odds = log_odds - np.log(people / REFERENCE_FPIR)
        return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit_tail(left_out: LeftOut, people: int, prior_name: str | None) -> ImpostorTail:
    """From the gallery's people as each other's strangers, or else from other people beforehand."""
    prior = ImpostorTail(**json.loads(PRIORS.read_text())[prior_name]) if prior_name else None
    impostors = left_out.impostor[np.isfinite(left_out.impostor)]
    if people >= ENOUGH_PEOPLE and len(impostors) >= ENOUGH_SAMPLES:
        return _measured(_without_namesakes(impostors), people, prior)
    return prior or _between(impostors, left_out.genuine[np.isfinite(left_out.genuine)], people)


def _measured(impostors: np.ndarray, people: int, prior: ImpostorTail | None) -> ImpostorTail:
    start = float(np.quantile(impostors, 1 - TAIL_SHARE))
    # The highest few count only as "higher than the rest", since label errors gather there.
    end = float(np.quantile(impostors, 1 - CENSORED_SHARE))
    tail = impostors[impostors >= start]
    excess, count = (np.minimum(tail, end) - start).sum(), np.count_nonzero(tail <= end)
    if prior:
        excess, count = excess + PRIOR_TAIL_SAMPLES * prior.scale, count + PRIOR_TAIL_SAMPLES
    # A few people show fewer close pairs than the world's strangers will.
    caution = np.exp(-0.1 - 20 / people)
    return ImpostorTail.through(start, TAIL_SHARE / caution, people - 1, max(excess / count, 1e-4))


def _without_namesakes(impostors: np.ndarray) -> np.ndarray:
    """Drops matches far beyond any tail: a mislabelled photo, or one person under two names."""
    middle, upper = np.quantile(impostors, [0.5, 0.75])
    return impostors[impostors <= upper + 10 * (upper - middle)]


def _between(impostors: np.ndarray, genuine: np.ndarray, people: int) -> ImpostorTail:
    """For cosines of a few people's features, which nothing could calibrate beforehand."""
    usual = float(np.median(genuine)) if len(genuine) else 1.0
    if len(impostors):
        middle = float(np.median(impostors))
        level = max((middle + usual) / 2, middle + 5 * impostors.std(), impostors.max())
        level += (1 - level) / people**2 / 2
    else:
        level = max(0.9, 1 - 2 * (1 - usual)) if len(genuine) else 0.97
    level = min(level, 0.999)
    return ImpostorTail.through(level, REFERENCE_FPIR, people, (1 - level) / 12)

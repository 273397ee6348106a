"""Turns a match into a confidence, by how rarely a stranger would match as well."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from patchface.stored import stored

# A confidence of one half is the match that one stranger in a hundred reaches.
REFERENCE_FPIR = 0.01
# Plain choices: the tail is fitted to this share of the matches, less the highest few.
TAIL_SHARE = 0.15
CENSORED_SHARE = 0.015
# A short tail shows its scale poorly, so a guess from all the matches counts as so many samples.
SCALE_BY_DEVIATION, GUESS_SAMPLES = 0.55, 12
# Fewer people, or fewer samples, than this cannot show how strangers score.
ENOUGH_PEOPLE = 8
ENOUGH_SAMPLES = 24


def threshold_for(fpir: float) -> float:
    return REFERENCE_FPIR / (REFERENCE_FPIR + fpir)


@dataclass(frozen=True)
class ImpostorTail:
    """A stranger beats match s with one given person at the rate exp((origin - s) / scale)."""

    origin: float = stored("origin")
    scale: float = stored("scale")

    @classmethod
    def through(cls, match: float, fpir: float, people: int, scale: float) -> Self:
        """The tail on which `fpir` of strangers reach `match` with any of so many people."""
        return cls(float(match + scale * np.log(fpir / people)), float(scale))

    def confidence(self, match: ArrayLike, people: int) -> np.ndarray:
        """Each further person is one more chance of a false match."""
        log_odds = (np.asarray(match, float) - self.origin) / self.scale
        log_odds = log_odds - np.log(people / REFERENCE_FPIR)
        return 0.5 + 0.5 * np.tanh(log_odds / 2)


def cosine_tail(impostor: np.ndarray, genuine: np.ndarray, people: int) -> ImpostorTail:
    """From the left-out matches of a method whose match is a cosine."""
    impostors, genuine = impostor[np.isfinite(impostor)], genuine[np.isfinite(genuine)]
    return measured_tail(impostors, people) or _between(impostors, genuine, people)


def measured_tail(impostors: np.ndarray, people: int) -> ImpostorTail | None:
    """From the gallery's people as each other's strangers, if there are enough of them."""
    impostors = impostors[np.isfinite(impostors)]
    if people < ENOUGH_PEOPLE or len(impostors) < ENOUGH_SAMPLES:
        return None
    impostors = _without_namesakes(impostors)
    start = float(np.quantile(impostors, 1 - TAIL_SHARE))
    # The highest few count only as "higher than the rest", since label errors gather there.
    end = float(np.quantile(impostors, 1 - CENSORED_SHARE))
    tail = impostors[impostors >= start]
    excess, count = (np.minimum(tail, end) - start).sum(), np.count_nonzero(tail <= end)
    # The best of many matches has a slightly longer mean excess than each of them.
    excess /= 1 + TAIL_SHARE / 4
    guess = SCALE_BY_DEVIATION * impostors.std()
    scale = max((excess + GUESS_SAMPLES * guess) / (count + GUESS_SAMPLES), 1e-4)
    # A few people show fewer close pairs than the world's strangers will.
    caution = np.exp(-0.1 - 20 / people)
    return ImpostorTail.through(start, TAIL_SHARE / caution, people - 1, scale)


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

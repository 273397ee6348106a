"""Turns a match into a confidence, by how rarely a stranger would match as well."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from patchface.models.engine import LeftOut

# A confidence of one half is the match that one stranger in a hundred reaches.
REFERENCE_FPIR = 0.01
TAIL_SHARE = 0.1


def threshold_for(fpir: float) -> float:
    return REFERENCE_FPIR / (REFERENCE_FPIR + fpir)


@dataclass(frozen=True)
class ImpostorTail:
    """A stranger beats match s with one given person at the rate exp((origin - s) / scale)."""

    origin: float
    scale: float

    def confidence(self, match: ArrayLike, people: int) -> np.ndarray:
        """Each further person is one more chance of a false match."""
        log_odds = (np.asarray(match, float) - self.origin) / self.scale
        log_odds = log_odds - np.log(people / REFERENCE_FPIR)
        return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit_tail(left_out: LeftOut, people: int, method: str) -> ImpostorTail:
    impostors = left_out.impostor[np.isfinite(left_out.impostor)]
    if len(impostors) < 20 or people < 8:
        standardised = "lre" in method or method == "ensemble"
        return ImpostorTail(0.5, 0.45) if standardised else ImpostorTail(0.75, 0.02)
    start = np.quantile(impostors, 1 - TAIL_SHARE)
    scale = max(float(np.mean(impostors[impostors >= start] - start)), 1e-4)
    return ImpostorTail(float(start + scale * np.log(TAIL_SHARE / (people - 1))), scale)

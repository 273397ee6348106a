"""What the decision is fitted for: to name many, while every scene's strangers stay rare."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, ndtri

from benchmarks.calibrate.scenes import Scene
from patchface.models.calibration import REFERENCE_FPIR

LEAST_EVENTS, LEAST_STRANGERS = 25, 200
MOST_SEEN = 1.5  # times the rate that is aimed at
SOFTNESS = 0.2  # of the threshold, in deviations
EXCESS_COST = 8.0


@dataclass(frozen=True)
class Tail:
    scale: float  # the deviations in which it falls by a factor of e
    spacing: Callable[[list[float]], np.ndarray]  # puts rates on an axis along which it is straight


# With the embedding, strangers' matches are nearly normal. The patches' tail is heavier.
NORMAL = Tail(0.3, ndtri)
PATCH_TAILS = {"learned": Tail(0.4, np.log), "generic": Tail(0.6, np.log)}


@dataclass(frozen=True)
class Outcome:
    """A scene's matches, less what its number of people adds to the threshold."""

    scene: Scene
    genuine: np.ndarray
    rival: np.ndarray  # each known probe's best other person
    needed: float  # the lowest threshold that keeps its strangers rare enough

    @classmethod
    def of(cls, scene: Scene, match: np.ndarray, tail: Tail) -> Self:
        people = match.shape[1]
        match = match - tail.scale * np.log(people / REFERENCE_FPIR)
        rival = np.where(scene.own, -99, match)[scene.own.any(axis=1)].max(axis=1)
        fpir = _aimed_fpir(scene)
        # A stranger whose face is not found is not named either.
        fpir /= max(len(rival) / (len(rival) + scene.missed), 0.25)
        needed = _level(match[~scene.own & scene.as_strangers[:, None]], fpir / people, tail)
        best = np.where(scene.own, -99, match)[scene.as_strangers].max(axis=1)
        if len(best) >= LEAST_STRANGERS:  # A few close pairs may lie far beyond the fitted tail.
            needed = max(needed, float(np.quantile(best, 1 - MOST_SEEN * fpir)))
        return cls(scene, match[scene.own], rival, needed)

    def share_above(self, level: np.ndarray | float) -> float:
        above = expit((self.genuine - np.maximum(self.rival, level)) / SOFTNESS)
        return above.sum() / (len(above) + self.scene.missed)

    def loss(self, origin: float) -> float:
        excess = max(self.needed - origin, 0)
        return EXCESS_COST * excess**2 - self.scene.worth * self.share_above(origin)


def best_origin(outcomes: list[Outcome]) -> tuple[float, float]:
    """The origin of the tail that suits these scenes best, and the loss there."""
    highest = max(outcome.needed for outcome in outcomes)
    best = minimize_scalar(
        lambda origin: sum(outcome.loss(origin) for outcome in outcomes),
        bounds=(highest - 1, highest),
        options={"xatol": 0.02},
    )
    ranked = sum(outcome.scene.worth * outcome.share_above(-99) for outcome in outcomes)
    return float(best.x), float(best.fun - ranked)


def _aimed_fpir(scene: Scene) -> float:
    """Only the hardest scene reaches its aim, so most lie well under it."""
    if "draft" in scene.name:  # A few faces shape a draft, and of crops they vary the most.
        return 0.004 if scene.input == "crop" else 0.007
    # One unusual person decides a lookalike gallery, and the worst of those should pass too.
    return 0.007 if "lookalike" in scene.name else 0.012


def _level(scores: np.ndarray, rate: float, tail: Tail) -> float:
    """What this share of the scores exceed. Past the last few, the tail is extrapolated."""
    seen = min(max(rate, LEAST_EVENTS / len(scores)), 0.05)
    count = round(seen * len(scores))
    top = np.sort(np.partition(scores, -8 * count)[-8 * count :])[::-1]
    # Means around the two ranks move smoothly, which an optimiser needs.
    high, low = top[count // 2 : 2 * count].mean(), top[4 * count :].mean()
    near, far, wanted = tail.spacing([1.1 * seen, 5.9 * seen, rate])
    return float(high + (high - low) * (near - wanted) / (far - near))

"""Fits the ensemble's decision: first the patches alone, and then the embedding beside them."""

from collections.abc import Callable
from dataclasses import replace

import cma
import numpy as np

from benchmarks.calibrate.goals import NORMAL, PATCH_TAILS, Outcome, best_origin
from benchmarks.calibrate.scenes import Scene
from patchface.ensemble.decision import Decision, Fusion, Member
from patchface.ensemble.likeness import KINDS
from patchface.ensemble.standing import Prior
from patchface.models.calibration import ImpostorTail

Bounded = tuple[float, float, float]  # a number's first value, and its bounds
SPACES = ("learned", "generic")
TROUBLES = 6
DECISIVE = {"photo": 1000, "crop": 6.5}  # In a photo, patches may match by the camera alone.
CORRELATION = 0.3
# A cover costs the embedding more than the patches, and blur or a turn the reverse.
WEIGHT_SLOPES = [
    (0.3, -2, 0.7),
    (-0.7, -2, -0.7),
    (0.8, 0.4, 2),
    (0.5, 0.4, 2),
    (-1, -3, 0),
    (0.5, 0.3, 2),
]
LIFTS = dict.fromkeys(KINDS, (0.4, 0, 6)) | {
    "blur": (1, 0.8, 6),  # The likest of smeared strangers are rarer than these scenes can show.
    # A household's visitors are often like it, and good photos can afford the margin.
    "same state": (1.1, 1.1, 6),
    "close look": (2, 0, 6),
    "sitting": (1.1, 1.1, 6),
    "colourless": (0.6, 0, 6),
}
TETHER = 0.003  # to the first values, for numbers that no scene depends on
EVALUATIONS = 3000


def fit_patches(scenes: list[Scene]) -> Decision:
    """For the scenes of one input and one space."""
    impostors = [scene.found.patches[~scene.own] for scene in scenes]
    mean = float(np.median([each.mean() for each in impostors]))
    deviation = float(np.median([each.std() for each in impostors]))
    usual, tail = _usual_likeness(scenes), PATCH_TAILS[scenes[0].space]

    start = [(0, -8, 8), (1, -1, 3), (0, -0.3, 0.3), (2, 1, 6), *[(0.5, 0, 12)] * len(KINDS)]

    def judged(x: np.ndarray) -> tuple[Decision, float]:
        made = Decision(_member(x, mean, deviation, usual), None, ImpostorTail(0, tail.scale))
        origin, loss = best_origin([Outcome.of(s, made.match(s.found)[0], tail) for s in scenes])
        return replace(made, tail=ImpostorTail(origin, tail.scale)), loss

    return judged(_least(lambda x: judged(x)[1], start))[0]


def fit_fusion(scenes: list[Scene], alone: dict[str, Decision]) -> dict[str, Decision]:
    """For the scenes of one input. The two spaces differ only in their patches."""
    patches = [alone[s.space].patches.standing(s.found.patches, s.found) for s in scenes]

    def judged(x: np.ndarray) -> tuple[dict[str, Decision], float]:
        weights, (telling_from, gain), slopes, eases, member = np.split(
            x, np.cumsum([2, 2, TROUBLES, TROUBLES])
        )
        embedding = _member(member, 0, 1, np.zeros(len(KINDS)))
        standings = [embedding.standing(scene.found.embedding, scene.found) for scene in scenes]
        rest = slopes, telling_from, gain, eases, CORRELATION, DECISIVE[scenes[0].input]
        made = {
            space: replace(alone[space], fusion=Fusion(embedding, weight, *rest))
            for space, weight in zip(SPACES, weights, strict=True)
        }
        origin, loss = best_origin(
            [
                Outcome.of(
                    s,
                    made[s.space].fusion.match(*members, s.found)[0] - s.found.doubt[:, None],
                    NORMAL,
                )
                for s, *members in zip(scenes, patches, standings, strict=True)
            ]
        )
        tail = ImpostorTail(origin, NORMAL.scale)
        return {space: replace(made[space], tail=tail) for space in SPACES}, loss

    start = [*[(-1.5, -3, 1)] * 2, (3, 1.5, 6), (0.5, 0, 3), *WEIGHT_SLOPES]
    # A stranger who shares no state with the person has a cosine near 0, by calibration.
    start += [*[(0.1, -0.5, 0.7)] * TROUBLES, (0.5, 0, 0.6), (2.3, 1, 3), (0, 0, 0), (5, 4, 6)]
    start += [LIFTS[kind] for kind in KINDS]
    return judged(_least(lambda x: judged(x)[1], start))[0]


def _member(x: np.ndarray, mean: float, deviation: float, usual: np.ndarray) -> Member:
    """From numbers that are in deviations, or are logarithms, and so are alike in size.

    The mean allows for the `usual` likeness, so that a lift can be searched for by itself.
    """
    mean_weight, spread, deviation_weight = np.exp(x[1:4]).tolist()
    level = float(mean + deviation * (x[0] - x[4:] @ usual))
    prior = Prior(level, mean_weight, deviation * spread, deviation_weight)
    return Member(prior, (deviation * x[4:]).astype(np.float32))


def _usual_likeness(scenes: list[Scene]) -> np.ndarray:
    return np.median([scene.found.likeness.mean(axis=(0, 1)) for scene in scenes], axis=0)


def _least(loss: Callable[[np.ndarray], float], start: list[Bounded]) -> np.ndarray:
    """By CMA-ES. The loss has too many kinks for gradients, and its numbers move together."""
    first, low, high = np.transpose(start)
    options = {"bounds": [low, high + 1e-6], "maxfevals": EVALUATIONS, "seed": 1, "verbose": -9}
    search = cma.CMAEvolutionStrategy(first, 0.2, options)
    search.optimize(lambda x: loss(x) + TETHER * np.sum((x - first) ** 2))
    return search.result.xfavorite

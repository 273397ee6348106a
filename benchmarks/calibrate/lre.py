"""Fits how strangers score under the paper's methods, in galleries too small to show it."""

from dataclasses import replace

import numpy as np

from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.models.calibration import ImpostorTail
from patchface.models.training import train

SETS = ("lfw-5", "ar-13", "yaleb-30", "orl-5")
METHODS = ("adaptive-lre", "lre")
SIZES = (1, 2, 3, 6)
DRAWS, STRANGERS = 12, 50
RATES = np.array([0.2, 0.1, 0.05, 0.02])


def fit_lre_tail(evaluator: Evaluator) -> ImpostorTail:
    """As strict as the hardest set and size needs."""
    levels = [
        (people, np.quantile(_best_matches(evaluator, name, people), 1 - RATES))
        for name in SETS
        for people in SIZES
    ]
    for people, level in levels:
        print(people, level.round(2))
    scale = float(np.median([np.polyfit(-np.log(RATES), level, 1)[0] for _, level in levels]))
    # The 2% point is far less noisy than the 1% point, and the scale leads from one to the other.
    tails = [ImpostorTail.through(level[-1], RATES[-1], size, scale) for size, level in levels]
    return max(tails, key=lambda tail: tail.origin)


def _best_matches(evaluator: Evaluator, name: str, people: int) -> np.ndarray:
    data, reader = evaluator.load(PROTOCOLS[name])
    data, matches = data.for_validation(), []
    for draw in range(DRAWS):
        protocol = replace(PROTOCOLS[name], people=people, enrol=(1, 5, 3)[draw % 3])
        trial = next(protocol.trials(data, draw))
        others = [i for who, own in data.people.items() if who not in trial.gallery for i in own]
        drawn = np.random.default_rng(draw).permutation(len(others))[:STRANGERS]
        read = reader.probes(protocol, [others[row] for row in drawn])
        gallery = reader.gallery(protocol, trial.gallery)
        model = train(gallery, METHODS[draw % 2], {"patches": 100}, input=protocol.input)
        matches.append(
            model.score([face for _, face in read if face is not None]).match.max(axis=1)
        )
    return np.concatenate(matches)

"""Measures how strangers score against galleries too small to show it, and writes priors.json.

    python -m benchmarks.calibrate --data DIR --weights DIR

It uses only the first third of each set's people. Each prior is as strict as the hardest set and
gallery size needs.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.__main__ import CACHE
from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.models.calibration import PRIORS, REFERENCE_FPIR, ImpostorTail
from patchface.models.training import train
from patchface.samples import InputKind, Sample

SETS = ("lfw-5", "ar-13", "yaleb-30", "orl-5")
# People trained on, then people enrolled in all.
SIZES = ((1, 1), (2, 2), (3, 3), (6, 6), (2, 9), (3, 24), (3, 45))
PHOTOS = (1, 5)
STRANGERS = 40
RATES = np.array([0.2, 0.1, 0.05, 0.02, REFERENCE_FPIR])


def main(
    data: Annotated[Path, typer.Option(exists=True)],
    weights: Annotated[Path, typer.Option(exists=True)],
    draws: int = 10,
) -> None:
    plain, full = Evaluator(data), Evaluator(data, weights=weights, cache=CACHE)
    priors = {
        "ensemble": _prior(plain, "ensemble", {}, draws),
        "ensemble with embedding": _prior(full, "ensemble", {}, draws),
        "lre": _prior(plain, "adaptive-lre", {"patches": 100}, draws),
    }
    rounded = {
        name: {key: round(value, 3) for key, value in asdict(prior).items()}
        for name, prior in priors.items()
    }
    Path(str(PRIORS)).write_text(json.dumps(rounded, indent=2) + "\n")
    print(rounded)


def _prior(evaluator: Evaluator, method: str, params: dict, draws: int) -> ImpostorTail:
    levels = []
    for name in SETS:
        people = _people(evaluator, name)
        for trained, enrolled in SIZES:
            if enrolled < len(people):
                input = PROTOCOLS[name].input
                galleries = _galleries(people, enrolled, draws)
                matches = [
                    _best_matches(evaluator, method, params, input, trained, *gallery)
                    for gallery in galleries
                ]
                levels.append((enrolled, np.quantile(np.concatenate(matches), 1 - RATES)))
                print(method, name, trained, enrolled, levels[-1][1].round(2), flush=True)
    scale = float(np.median([np.polyfit(-np.log(RATES), level, 1)[0] for _, level in levels]))
    # The 2% point is far less noisy than the 1% point, and the scale leads from one to the other.
    tails = [ImpostorTail.through(level[-2], RATES[-2], size, scale) for size, level in levels]
    return max(tails, key=lambda tail: tail.origin)


def _people(evaluator: Evaluator, name: str) -> list[list[Sample]]:
    protocol = PROTOCOLS[name]
    data, reader = evaluator.load(protocol)
    people = [
        [sample for _, sample in reader.probes(protocol, items) if sample is not None]
        for items in data.for_validation().people.values()
    ]
    return [samples for samples in people if samples]


def _galleries(
    people: list[list[Sample]], size: int, draws: int
) -> Iterator[tuple[list[list[Sample]], list[Sample]]]:
    rng = np.random.default_rng(size)

    def some(samples: list[Sample], count: int) -> list[Sample]:
        return [samples[row] for row in rng.permutation(len(samples))[:count]]

    for draw in range(draws):
        order = rng.permutation(len(people))
        gallery = [some(people[k], PHOTOS[draw % len(PHOTOS)]) for k in order[:size]]
        yield gallery, some([face for k in order[size:] for face in people[k]], STRANGERS)


def _best_matches(
    evaluator: Evaluator,
    method: str,
    params: dict,
    input: InputKind,
    trained: int,
    gallery: list[list[Sample]],
    strangers: list[Sample],
) -> np.ndarray:
    named = [(str(number), samples) for number, samples in enumerate(gallery)]
    model = train(dict(named[:trained]), method, params, input=input, vision=evaluator.vision)
    return model.updated(dict(named[trained:])).score(strangers).match.max(axis=1)


if __name__ == "__main__":
    typer.run(main)

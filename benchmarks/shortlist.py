"""How often the shortlist holds the person whom scoring everybody would have named.

    python -m benchmarks.shortlist --data DIR --weights DIR

LFW's gallery is filled up with its strangers. In the sets of crops, which run on patches alone,
half of the people are enrolled among blends of the other half.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.__main__ import CACHE
from patchface.ensemble.shortlist import Shortlist
from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.items import Item
from patchface.evaluation.protocols import Protocol
from patchface.models.training import train

PROBES = 200


def main(
    data: Annotated[Path, typer.Option(exists=True)],
    weights: Annotated[Path, typer.Option(exists=True)],
    people: int = 2000,
) -> None:
    plain, full = Evaluator(data), Evaluator(data, weights=weights, cache=CACHE)
    _measure(full, PROTOCOLS["lfw-covered"], people)
    _measure(plain, PROTOCOLS["ar-disguise"], people)
    blocks = PROTOCOLS["yaleb-blocks"].only(["clean", "60", "120"])
    _measure(plain, replace(blocks, enrol=8), people)


def _measure(evaluator: Evaluator, protocol: Protocol, people: int) -> None:
    dataset, reader = evaluator.load(protocol)
    trial = next(protocol.trials(dataset, seed=0))

    def read(items: list[Item]) -> list[tuple[Item, np.ndarray]]:
        found = reader.probes(protocol, items)
        return [(item, sample) for item, sample in found if sample is not None]

    everybody = trial.gallery | dataset.strangers
    gallery = {name: [face for _, face in read(items)] for name, items in everybody.items()}
    if protocol.input == "crop":
        gallery = _among_blends(gallery, people)
    model = train(gallery, input=protocol.input, vision=evaluator.vision)
    for name, probes in trial.probes.items():
        known = [item for item in probes.known if item.person in gallery]
        items, faces = zip(*read(known[:: max(len(known) // PROBES, 1)]), strict=True)
        own = np.array([model.subjects.index(item.person) for item in items])
        listed = np.isfinite(model.score(faces).ranking[np.arange(len(own)), own])
        everybody = replace(model.engine.scorer, shortlist=Shortlist(beyond=len(gallery)))
        findable = (
            replace(model.engine, scorer=everybody).score(faces).ranking.argmax(axis=1) == own
        )
        print(
            f"{protocol.name} {name}, {len(model.subjects)} people: "
            f"{listed[findable].sum()} of {findable.sum()}",
            flush=True,
        )


def _among_blends(gallery: dict[str, list], people: int) -> dict[str, list]:
    rng, names = np.random.default_rng(0), list(gallery)
    mixed = {name: gallery[name] for name in names[::2]}
    while len(mixed) < people:
        first, second = (gallery[name] for name in rng.choice(names[1::2], 2, replace=False))
        share = rng.uniform(0.3, 0.7)
        mixed[f"blend-{len(mixed)}"] = [
            np.uint8(share * one + (1 - share) * other)
            for one, other in zip(first, second, strict=False)
        ]
    return mixed


if __name__ == "__main__":
    typer.run(main)

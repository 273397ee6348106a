"""How often a large gallery's shortcuts keep the person whom scoring everybody would have named.

    python -m benchmarks.shortlist --data DIR --weights DIR

The shortlist: galleries of photos are filled up with LFW's strangers. In the sets of crops, which
run on patches alone, half of the people are enrolled among blends of the other half.

The index: the same galleries of photos are filled up further with generated people, whose
prototypes are random vectors that spread as those of LFW's strangers do.
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.__main__ import CACHE
from patchface.ensemble.index import Index, Search
from patchface.ensemble.scoring import Scorer
from patchface.evaluation import PROTOCOLS, Evaluator
from patchface.evaluation.items import Item
from patchface.evaluation.protocols import Protocol
from patchface.lre.patches import unit
from patchface.lre.roster import Block, Roster
from patchface.models.model import Model
from patchface.models.training import train

PHOTOS_EACH = 2
MOST_ENROLLED = 100
Gallery = dict[str, list[np.ndarray]]


def main(
    data: Annotated[Path, typer.Option(exists=True)],
    weights: Annotated[Path, typer.Option(exists=True)],
    people: Annotated[int, typer.Option(min=400)] = 2000,
    indexed: Annotated[int, typer.Option(help="People in all, with the generated")] = 100_000,
    probes: Annotated[int, typer.Option(help="Of each probe set")] = 200,
    validation: Annotated[bool, typer.Option(help="Use the tuning third")] = False,
) -> None:
    plain, full = Evaluator(data), Evaluator(data, weights=weights, cache=CACHE)
    lfw, reader = full.load(PROTOCOLS["lfw-5"])
    firsts = {f"stranger {name}": own[:1] for name, own in islice(lfw.strangers.items(), people)}
    strangers = reader.gallery(PROTOCOLS["lfw-5"], firsts)
    blocks = replace(PROTOCOLS["yaleb-blocks"].only(["clean", "60", "120"]), enrol=8)
    photos = [PROTOCOLS[name] for name in ("lfw-covered", "mfr2", "cfp-5")]
    for protocol in (*photos, PROTOCOLS["ar-disguise"], blocks):
        evaluator = full if protocol.input == "photo" else plain
        gallery, sets = _read(evaluator, protocol, probes, validation)
        if protocol.input == "photo":
            gallery |= dict(islice(strangers.items(), people - len(gallery)))
        else:
            gallery = _among_blends(gallery, people)
        model = train(gallery, input=protocol.input, vision=evaluator.vision)
        crowd = _among_generated(model, indexed) if model.embedding else None
        for name, found in sets.items():
            known = [(model.position(person), face) for person, face in found if person in gallery]
            own, faces = np.array([each[0] for each in known]), [each[1] for each in known]
            label = f"{protocol.name} {name}"
            print(f"{label}, shortlist of {len(gallery):,}: {_shortlisted(model, faces, own)}")
            if crowd:
                recall = _indexed(model.engine.scorer, crowd, faces, own)
                print(f"{label}, index of {indexed:,}, mostly generated: {recall}", flush=True)


def _read(
    evaluator: Evaluator, protocol: Protocol, count: int, validation: bool
) -> tuple[Gallery, dict[str, list[tuple[str, np.ndarray]]]]:
    dataset, reader = evaluator.load(protocol)
    trial = next(protocol.trials(dataset.for_validation() if validation else dataset, seed=0))
    enrolled = trial.gallery
    if protocol.input == "photo":
        enrolled = {who: own[:PHOTOS_EACH] for who, own in islice(enrolled.items(), MOST_ENROLLED)}

    def some(items: list[Item]) -> list[tuple[str, np.ndarray]]:
        known = [item for item in items if item.person in enrolled]
        read = reader.probes(protocol, known[:: max(len(known) // count, 1)])
        return [(item.person, face) for item, face in read if face is not None]

    sets = {name: some(probes.known) for name, probes in trial.probes.items()}
    return reader.gallery(protocol, enrolled), sets


def _shortlisted(model: Model, faces: list[np.ndarray], own: np.ndarray) -> str:
    listed = np.isfinite(model.score(faces).ranking[np.arange(len(own)), own])
    scorer = model.engine.scorer
    everybody = replace(scorer, shortlist=replace(scorer.shortlist, beyond=len(model.subjects)))
    matches = (everybody.decision.match(everybody.compare([face]).found)[0] for face in faces)
    findable = np.array([match.argmax() for match in matches]) == own
    return f"{listed[findable].sum()} of {findable.sum()}"


def _indexed(scorer: Scorer, crowd: Search, faces: list[np.ndarray], own: np.ndarray) -> str:
    """Of the probes whose person the exact search puts first, and among its best few."""
    states, rows = scorer.shared.read(faces).states, np.arange(len(own))
    exact, found = (
        scorer.embedding.cosines_of(search, faces, states)
        for search in (replace(crowd, index=None), crowd)
    )
    ranks, kept = (exact > exact[rows, own, None]).sum(axis=1), np.isfinite(found[rows, own])
    first, few = ranks == 0, ranks < scorer.shortlist.picked
    return (
        f"{kept[first].sum()} of the {first.sum()} that are first, "
        f"{kept[few].sum()} of the {few.sum()} in the best {scorer.shortlist.picked}"
    )


def _among_generated(model: Model, people: int) -> Search:
    real = model.engine.scorer.roster.fact("prototypes")
    strangers = real[[name.startswith("stranger ") for name in model.subjects]]
    flat, rng = strangers.reshape(len(strangers), -1), np.random.default_rng(0)
    drawn = rng.multivariate_normal(flat.mean(axis=0), np.cov(flat.T), people - len(real))
    prototypes = np.concatenate([real, unit(drawn.reshape(-1, *real.shape[1:]).astype("f4"))])
    block = Block(np.empty((0, people, 0, 0)), {"prototypes": prototypes})
    roster = Roster([block], np.arange(people))
    return Search(roster, Index.of(roster), always=np.empty(0, int))


def _among_blends(gallery: Gallery, people: int) -> Gallery:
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

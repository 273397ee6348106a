"""The engine's parts under the names that they have in an artifact."""

from __future__ import annotations

from dataclasses import astuple, fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from patchface.lre.cover import CleanPatches, FaceOrder
from patchface.lre.embedding import Embedder
from patchface.lre.encoder import Encoder
from patchface.lre.evidence import Prior
from patchface.lre.fusion import Fusion
from patchface.lre.learning import Shared
from patchface.lre.params import EnsembleParams, LreParams
from patchface.lre.patches import Layout
from patchface.lre.roster import Block, Roster
from patchface.lre.scoring import Scorer
from patchface.lre.space import PatchSpace

if TYPE_CHECKING:
    from patchface.vision import Vision

Arrays = dict[str, np.ndarray]
Part = TypeVar("Part", Layout, PatchSpace, CleanPatches, FaceOrder, Block)
# The order of the bases in the file. BLAS scores everybody nearly twice as fast by coordinate,
# while a shortlist needs each person's numbers together.
BY_PERSON, BY_COORDINATE = (0, 1, 2, 3), (0, 3, 1, 2)


def pack(scorer: Scorer, fusion: Fusion) -> Arrays:
    shared, encoder = scorer.shared, scorer.shared.encoder
    roster = scorer.roster.tidied()  # People who were removed must not reach the file.
    parts: dict[str, Any] = {
        "layout": encoder.layout,
        "space": encoder.space,
        "clean": shared.clean,
        "order": shared.order,
    }
    axes = BY_PERSON if scorer.shortlists else BY_COORDINATE
    for number, block in enumerate(roster.blocks):
        parts[f"block{number}"] = replace(block, bases=block.bases.transpose(axes))
    arrays = {
        "size": np.array(encoder.size),
        "alpha": shared.alpha,
        "unrelated": shared.unrelated,
        "slots": roster.slots,
        "axes": np.array(axes),
        "prior": np.array(astuple(scorer.prior)),
        "fusion": np.array(astuple(fusion)),
    }
    if scorer.embedder:
        arrays["alignment"] = scorer.embedder.alignment
    return arrays | {
        f"{prefix}.{field.name}": getattr(part, field.name)
        for prefix, part in parts.items()
        for field in fields(part)
    }


def unpack(
    arrays: Arrays, params: LreParams | EnsembleParams, vision: Vision | None
) -> tuple[Scorer, Fusion]:
    def part(kind: type[Part], prefix: str) -> Part:
        return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))

    width, height = arrays["size"].tolist()
    gradients = isinstance(params, EnsembleParams)
    encoder = Encoder((width, height), gradients, part(Layout, "layout"), part(PatchSpace, "space"))
    clean, order = part(CleanPatches, "clean"), part(FaceOrder, "order")
    shared = Shared(encoder, arrays["alpha"], arrays["unrelated"], clean, order)
    count = sum(name.endswith(".bases") for name in arrays)
    stored = [part(Block, f"block{number}") for number in range(count)]
    axes = np.argsort(arrays["axes"])
    roster = Roster([replace(b, bases=b.bases.transpose(axes)) for b in stored], arrays["slots"])
    embedder = Embedder(vision, arrays["alignment"]) if vision and "alignment" in arrays else None
    prior = Prior(*arrays["prior"].tolist())
    return Scorer(params, shared, roster, embedder, prior), Fusion(*arrays["fusion"].tolist())

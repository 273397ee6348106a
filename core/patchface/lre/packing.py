"""The engine's parts under the names that they have in an artifact."""

from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

from patchface.lre.encoder import Encoder
from patchface.lre.learning import Shared
from patchface.lre.patches import Layout
from patchface.lre.posterior import CleanPatches
from patchface.lre.roster import Block, Roster
from patchface.lre.space import PatchSpace

Arrays = dict[str, np.ndarray]
Part = TypeVar("Part", Layout, PatchSpace, CleanPatches, Block)


def pack(shared: Shared, roster: Roster) -> Arrays:
    encoder = shared.encoder
    parts: dict[str, Any] = {"layout": encoder.layout, "space": encoder.space, "clean": shared.clean}
    parts |= {f"block{number}": block for number, block in enumerate(roster.blocks)}
    return {
        "size": np.array(encoder.size),
        "alpha": shared.alpha,
        "unrelated": shared.unrelated,
        "slots": roster.slots,
    } | {
        f"{prefix}.{field.name}": getattr(part, field.name)
        for prefix, part in parts.items()
        for field in fields(part)
    }


def unpack(arrays: Arrays, gradients: bool) -> tuple[Shared, Roster]:
    def part(kind: type[Part], prefix: str) -> Part:
        return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))

    width, height = arrays["size"].tolist()
    encoder = Encoder((width, height), gradients, part(Layout, "layout"), part(PatchSpace, "space"))
    shared = Shared(encoder, arrays["alpha"], arrays["unrelated"], part(CleanPatches, "clean"))
    count = sum(name.endswith(".bases") for name in arrays)
    return shared, Roster([part(Block, f"block{number}") for number in range(count)], arrays["slots"])

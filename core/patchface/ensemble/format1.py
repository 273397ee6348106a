"""The arrays of a format-1 file under today's keys, with the numbers that format 1 left unsaved."""

from patchface.lre.format1 import as_arrays, patch_parts
from patchface.stored import Arrays

# The stored subspaces were built from these features, whatever today's defaults are.
GRADIENTS = {
    "orientations": 6,
    "cell_shares": (1 / 48, 1 / 24, 1 / 14),
    "least_cells": 4,
    "dark_floor": 8,
    "smoothing": 0.6,
    "edge_saturation": 0.03,
    "selectivity": 0.45,
}


def converted(old: Arrays) -> Arrays:
    embedded = "alignment" in old
    new = patch_parts(old, ["chance", "sketch", *(["templates", "views", "digests"] * embedded)])
    gradients = GRADIENTS | {"size": old["size"]}
    new |= as_arrays({f"shared.gradients.{key}": value for key, value in gradients.items()})
    parts = ("clean.", "order.") if old["order.lengths"].size else "clean."
    new |= {f"shared.{key}": array for key, array in old.items() if key.startswith(parts)}
    new |= as_arrays({"fusion.share": old["fusion"][0], "fusion.decisive": old["fusion"][1]})
    return new | ({"alignment": old["alignment"]} if embedded else {})

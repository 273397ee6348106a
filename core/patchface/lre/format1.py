"""The arrays of a format-1 file under today's keys, with the numbers that format 1 left unsaved."""

import numpy as np

from patchface.stored import Arrays

PRIOR = ("mean", "mean_weight", "deviation", "deviation_weight")


def converted(old: Arrays) -> Arrays:
    unsaved = {"shared.delta_share": 0.1, "shared.printed_gfc_scale": 0.05}
    return patch_parts(old, ["chance"]) | as_arrays(unsaved) | {"shared.pixels.size": old["size"]}


def patch_parts(old: Arrays, facts: list[str]) -> Arrays:
    """What every method on patches stored, with these facts of each block."""
    keys = {
        "slots": "slots",
        "axes": "axes",
        "shared.alpha": "alpha",
        "shared.unrelated": "unrelated",
        "shared.generic.mean": "space.mean",
        "shared.generic.axes": "space.generic",
    }
    keys |= {f"shared.encoder.layout.{key}": f"layout.{key}" for key in ("boxes", "index", "scale")}
    if old["space.projection"].size:
        parts = {"mean": "mean", "matrix": "projection", "bias": "bias"}
        keys |= {f"shared.encoder.projection.{new}": f"space.{key}" for new, key in parts.items()}
    keys |= {key: key for key in old if key.partition(".")[2] in ("bases", *facts)}
    prior = {f"prior.{key}": value for key, value in zip(PRIOR, old["prior"], strict=True)}
    return {new: old[key] for new, key in keys.items()} | as_arrays(prior)


def as_arrays(numbers: dict) -> Arrays:
    return {key: np.atleast_1d(value) for key, value in numbers.items()}

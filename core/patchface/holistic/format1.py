"""The arrays of a format-1 file under today's keys, with the numbers that format 1 left unsaved.

They are what that release computed with, so they never follow a change of today's defaults.
"""

import numpy as np

from patchface.stored import Arrays

KEYS = {
    "shape": "describer.shape",
    "axes": "projection.axes",
    "damps": "projection.damps",
    "descriptors": "descriptors",
    "counts": "counts",
}
GRADIENTS = {
    "describer.gradients.orientations": 8,
    "describer.gradients.cell": 4,
    "describer.gradients.pool_deviation": 0.45,
    "describer.gradients.pool_reach": 4.0,
    "describer.gradients.contrast_deviation": 4.0,
    "describer.gradients.contrast_floor": 0.3,
    "describer.gradients.rounding_noise": 1e-3,
}
# Of every whole-sample method. Each reads only its own.
UNSAVED = {
    "describer.flat": 1e-4,
    "tie_break": 1e-7,
    "same_point": 1e-5,
    "ridge": 1e-4,
    "grid.rows": 4,
    "grid.columns": 2,
    "grid.height": 12,
    "grid.width": 9,
    "lift": 0.5,
    "coding.least_spread": 0.01,
    "coding.rho_per_penalty": 20.0,
    "coding.overcomplete": 3.0,
    "coding.relaxation": 1.7,
    "coding.check_every": 4,
    "schemes.pixels": (1, 2),
    "schemes.degrees": (1.0, 2.0),
    "schemes.nearest": 10,
    "schemes.noises": 20,
    "schemes.least_noise": 0.001,
    "schemes.noise_step": 0.0005,
    "bounds.max_sigma": 1000.0,
    "bounds.least_weight": 1e-3,
}


def converted(old: Arrays) -> Arrays:
    arrays = {KEYS.get(key, f"prepared.{key}"): old[key] for key in old if key != "gradients"}
    unsaved = UNSAVED | GRADIENTS if old["gradients"].item() else UNSAVED
    return arrays | {key: np.atleast_1d(np.array(value)) for key, value in unsaved.items()}

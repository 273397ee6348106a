"""Several faces of one person as a single probe.

What is averaged is the faces' descriptions, and not their evidence, which would add up. Noise
cancels, and the result is one probe like any other, for which the same threshold holds.
"""

from dataclasses import fields

import numpy as np

from patchface.ensemble.reading import Reading
from patchface.lre.patches import unit
from patchface.vision.state import States


def pooled(each: Reading, shares: np.ndarray) -> Reading:
    """A patch is taken mostly from the faces in which it is clear and looks like a face.

    `shares` is (n,), and sums to one.
    """
    weights = each.weights * shares
    states = (getattr(each.states, field.name) for field in fields(States))
    return Reading(
        points=unit(unit(weights)[:, None] @ each.points),
        states=States(*(shares[None] @ values for values in states)),
        gfc=each.gfc @ shares[:, None],
        clear=each.clear @ shares[:, None] > 0.5,
        weights=weights.sum(axis=1, keepdims=True),
        covered=shares[None] @ each.covered,
        doubt=shares[None] @ each.doubt,
    )

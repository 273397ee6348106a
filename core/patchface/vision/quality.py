"""Whether a face can be recognised, and what is wrong with it."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from patchface.samples import InputKind, Sample
from patchface.stored import read_fitted, stored
from patchface.vision.state import StateReader, States, cover_classifier

Problem = Literal["blurred", "small", "dark", "turned", "covered"]

# Plain choices, at which an onlooker would agree.
LIKELY = 0.5
BLURRED = 0.4
SMALL = 40  # pixels of the face's height
DARK = 0.3


@dataclass(frozen=True)
class Quality:
    score: float  # from 0 to 1
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class QualityScale:
    """The log odds that a face is named in a gallery of a hundred.

    Fitted by `python -m benchmarks.calibrate quality`.
    """

    weights: np.ndarray = stored("weights")
    bias: float = stored("bias")


def quality_of(sample: Sample, height: int, input: InputKind) -> Quality:
    """`height` is the face's in the upload. Of a crop, a cover or a turn cannot be told."""
    states = StateReader().read([sample], cover_classifier() if input == "photo" else None)
    found: dict[Problem, bool] = {
        "blurred": states.blur[0] > BLURRED,
        "small": height < SMALL,
        "dark": states.brightness[0] < DARK,
        "turned": states.turned[0] > LIKELY,
        "covered": states.covers.max() > LIKELY,
    }
    odds = quality_cues(states, np.array([height]))[0] @ _scale().weights + _scale().bias
    return Quality(float(0.5 + 0.5 * np.tanh(odds / 2)), tuple(key for key in found if found[key]))


def quality_cues(states: States, heights: np.ndarray) -> np.ndarray:
    """(n, cues), each 0 for a good photo."""
    return np.column_stack(
        [
            states.flaws,
            np.maximum(states.blur - 1, 0),
            np.maximum(1 - states.brightness / (1.5 * DARK), 0),
            np.maximum(np.log(1.5 * SMALL / heights), 0),
        ]
    )


@cache
def _scale() -> QualityScale:
    return read_fitted(QualityScale, "quality")

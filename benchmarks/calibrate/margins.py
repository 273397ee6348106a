"""Margins on top of the fit, for strangers that the tuning people cannot show.

The first third of NUAA has one person at its third sitting, that of AR has no women, and neither
fills a large gallery. These are plain choices, made after the full protocols named too many
strangers in such cases.
"""

from dataclasses import replace

import numpy as np

from patchface.ensemble.decision import Decision
from patchface.ensemble.likeness import KINDS
from patchface.models.calibration import REFERENCE_FPIR, ImpostorTail

# For photos with no embedding, in units of the patches' evidence: one webcam makes all alike.
MORE_LIFT = {"sitting": 2.2, "one photo": 1.3}
# On crops, the strangers' tail is heavier than the tuning people's. Alone, and with the embedding:
CROP_SCALES = (0.8, 0.55)
UNCHANGED_AT_PEOPLE = 13


def with_margins(decision: Decision, input: str, space: str) -> Decision:
    embedded = decision.fusion is not None
    if space == "learned" and input == "crop":
        tail, scale = decision.tail, CROP_SCALES[embedded]
        origin = tail.origin + (tail.scale - scale) * np.log(UNCHANGED_AT_PEOPLE / REFERENCE_FPIR)
        return replace(decision, tail=ImpostorTail(origin, scale))
    if space == "learned" and not embedded:
        lifts = decision.patches.lifts + [MORE_LIFT.get(kind, 0) for kind in KINDS]
        return replace(decision, patches=replace(decision.patches, lifts=lifts))
    return decision

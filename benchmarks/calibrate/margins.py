"""Margins on top of the fit, for strangers that the tuning people cannot show.

The first third of NUAA has one person at its third sitting, that of AR has no women, and neither
fills a large gallery. These are plain choices, made after the full protocols named too many
strangers in such cases.
"""

from dataclasses import replace

import numpy as np

from patchface.ensemble.decision import Decision, Member
from patchface.ensemble.likeness import KINDS
from patchface.models.calibration import REFERENCE_FPIR, ImpostorTail

# For photos with no embedding, in units of the patches' evidence: one webcam makes all alike.
MORE_LIFT = {"sitting": 2.2, "one photo": 1.3}
# For photos in a gallery too small to learn from, whose good photos can afford it.
SMALL_GALLERY_LIFT = {"same state": 0.2}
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
        return replace(decision, patches=_lifted(decision.patches, MORE_LIFT))
    if space == "generic" and input == "photo" and (fusion := decision.fusion):
        embedding = _lifted(fusion.embedding, SMALL_GALLERY_LIFT)
        return replace(decision, fusion=replace(fusion, embedding=embedding))
    return decision


def _lifted(member: Member, more: dict[str, float]) -> Member:
    return replace(member, lifts=member.lifts + [more.get(kind, 0) for kind in KINDS])

"""Margins on top of the fit, for strangers that the tuning people cannot show.

The first third of NUAA has one person at its third sitting, that of AR has no women, and neither
fills a large gallery. These are plain choices, made after the full protocols named too many
strangers in such cases.
"""

from dataclasses import replace

import numpy as np

from patchface.ensemble.decision import Decision, Fusion, Member
from patchface.ensemble.likeness import KINDS
from patchface.models.calibration import REFERENCE_FPIR, ImpostorTail

# For photos, in units of the patches' evidence: one webcam makes all alike.
MORE_LIFT = {"sitting": 2.2, "one photo": 1.3}
# For photos in a gallery too small to learn from. Photos of one sitting can afford it.
SMALL_GALLERY_LIFT = {"look": 0.55}
# On crops, the strangers' tail is heavier than the tuning people's. Alone, and with the embedding:
CROP_SCALES = (0.8, 0.55)
UNCHANGED_AT_PEOPLE = 13
# For a crop whose eyes or mouth are covered, against a person whose own are not.
COVER_MARGIN = 0.6


def with_margins(decision: Decision, input: str, space: str) -> Decision:
    fusion = decision.fusion
    match input, space:
        case "photo", "learned":
            return replace(decision, patches=_lifted(decision.patches, MORE_LIFT))
        case "photo", "generic" if fusion:
            embedding = _lifted(fusion.embedding, SMALL_GALLERY_LIFT)
            return replace(decision, fusion=replace(fusion, embedding=embedding))
        case "crop", "learned":
            tail = _steeper(decision.tail, CROP_SCALES[fusion is not None])
            return replace(decision, tail=tail, fusion=fusion and _wary_of_covers(fusion))
    return decision


def _steeper(tail: ImpostorTail, scale: float) -> ImpostorTail:
    shift = (tail.scale - scale) * np.log(UNCHANGED_AT_PEOPLE / REFERENCE_FPIR)
    return ImpostorTail(tail.origin + shift, scale)


def _wary_of_covers(fusion: Fusion) -> Fusion:
    """The troubles begin with the same flaws as the kinds of likeness."""
    covers = np.isin(KINDS[: len(fusion.eases)], ["eyes", "mouth"])
    shared = _lifted(fusion.embedding, {"eyes": -COVER_MARGIN, "mouth": -COVER_MARGIN})
    return replace(fusion, eases=fusion.eases - COVER_MARGIN * covers, embedding=shared)


def _lifted(member: Member, more: dict[str, float]) -> Member:
    return replace(member, lifts=member.lifts + [more.get(kind, 0) for kind in KINDS])

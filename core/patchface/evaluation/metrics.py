"""The figures of one probe set, in percent, from a recogniser's answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchface.evaluation.protocols import Box
from patchface.models.results import Patches

CMC_RANKS = 20
CURVE_FPIRS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Answer:
    """What was said of one probe. The defaults say that no face was found."""

    person: str  # the truth
    ranking: Sequence[str] = ()
    confidence: float = -np.inf
    accepted: bool = False  # at the recogniser's own threshold
    patches: Patches | None = None
    converged: bool = True

    @property
    def correct(self) -> bool:
        return bool(self.ranking) and self.ranking[0] == self.person


def figures(
    known: Sequence[Answer], strangers: Sequence[Answer], disguise: tuple[Box, Box] | None = None
) -> dict[str, float]:
    """Whichever figures these answers can give."""
    shares = {
        "rank1": [answer.correct for answer in known],
        "named": [answer.correct and answer.accepted for answer in known],
        "fnir": [not (answer.correct and answer.accepted) for answer in known],
        "fpir": [answer.accepted for answer in strangers],
        "no_face": [not answer.ranking for answer in known],
        "unconverged": [not answer.converged for answer in known],
        "gfc_on_disguise": [
            mean_gfc(answer.patches, disguise[0]) < mean_gfc(answer.patches, disguise[1])
            for answer in known
            if disguise and answer.patches and len(answer.patches.boxes)
        ],
    }
    found = {name: 100 * float(np.mean(share)) for name, share in shares.items() if share}
    if known and strangers:
        found["named_at_1pct_fpir"] = named_at(known, strangers, 1)
    return found


def named_at(known: Sequence[Answer], strangers: Sequence[Answer], fpir: float) -> float:
    """Known probes named correctly, at the lowest threshold that names `fpir`% of strangers."""
    descending = sorted((answer.confidence for answer in strangers), reverse=True)
    first_refused = descending[int(fpir * len(descending) / 100)]
    named = [answer.correct and answer.confidence > first_refused for answer in known]
    return 100 * float(np.mean(named))


def cmc(known: Sequence[Answer]) -> list[float]:
    """Known probes whose person is among the first 1, 2, ... candidates."""
    ranks = np.array(
        [a.ranking.index(a.person) if a.person in a.ranking else CMC_RANKS for a in known]
    )
    return [100 * float(np.mean(ranks <= rank)) for rank in range(CMC_RANKS)]


def mean_gfc(patches: Patches, region: Box) -> float:
    """Each patch counts by the share of it that lies in the region. NaN if none touches it."""
    corners, sides = np.hsplit(patches.boxes, 2)
    start = np.maximum(corners, region[:2])
    end = np.minimum(corners + sides, np.add(region[:2], region[2:]))
    inside = np.clip(end - start, 0, None).prod(axis=1) / sides.prod(axis=1)
    return float(inside @ patches.gfc / inside.sum()) if inside.any() else np.nan

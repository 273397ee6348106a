"""The training report: expected error rates, and the people and samples worth a second look."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from patchface.models.calibration import ImpostorTail, threshold_for
from patchface.models.engine import Fitted, LeftOut
from patchface.models.results import Confusion, SuspectSample, TrainingReport

# Plain choices.
MOST_LISTED = 50
LEAST_FOR_A_FIGURE = 20
LEAST_FOR_A_WARNING = 6
# A few strangers pass by design, so a pair is listed only when it recurs.
CONFUSED_SHARE = 0.25
NAMESAKE_SHARE = 0.6
SURE_FPIR = 0.001  # so that good photos are seldom said to be somebody else's
STRONG = 0.95  # A method that names this share of the samples may be believed about the rest.


def build_report(
    subjects: Sequence[str], counts: np.ndarray, fitted: Fitted, tail: ImpostorTail, fpir: float
) -> TrainingReport:
    left_out, threshold = fitted.left_out, threshold_for(fpir)
    own = np.repeat(np.arange(len(counts)), counts)[left_out.sample]
    position = left_out.sample - (np.cumsum(counts) - counts)[own]
    has_mate = np.isfinite(left_out.genuine)
    ranked_first = left_out.genuine >= left_out.impostor
    own_accepted = tail.confidence(left_out.genuine, len(subjects)) >= threshold
    rival_confidence = tail.confidence(left_out.impostor, len(subjects))
    rival_accepted = rival_confidence >= threshold

    pair_of = [(min(pair), max(pair)) for pair in zip(own, left_out.rival, strict=True)]
    pairs = Counter(pair_of[row] for row in np.flatnonzero(rival_accepted))
    tried = np.bincount(own, minlength=len(counts))
    shares = {pair: samples / tried[list(pair)].sum() for pair, samples in pairs.items()}
    confused = [
        Confusion(subjects=(subjects[first], subjects[second]), samples=samples)
        for (first, second), samples in pairs.most_common()
        if shares[first, second] >= CONFUSED_SHARE
    ]

    # Two names for one person make a confused pair, and their photos are not at fault.
    namesakes = np.array([shares.get(pair, 0) >= NAMESAKE_SHARE for pair in pair_of])
    named = own_accepted & (ranked_first | namesakes)
    measured = int(has_mate.sum())
    enough = measured >= LEAST_FOR_A_FIGURE
    unnamed = 1 - named[has_mate].mean() if measured else 0.0
    anothers = ((rival_confidence >= threshold_for(SURE_FPIR)) | _swapped(left_out)) & ~namesakes
    nobodys = ~own_accepted & (enough and unnamed <= 1 - STRONG)
    doubtful = np.flatnonzero(left_out.outsider | (has_mate & ~ranked_first & (anothers | nobodys)))
    worst_first = doubtful[np.argsort((left_out.genuine - left_out.impostor)[doubtful])]
    suspects = [
        SuspectSample(
            subject=subjects[own[row]],
            sample=position[row],
            looks_like=subjects[left_out.rival[row]] if (rival_accepted | anothers)[row] else None,
        )
        for row in worst_first[:MOST_LISTED]
    ]

    return TrainingReport(
        people=len(subjects),
        samples=int(counts.sum()),
        threshold=threshold,
        expected_fpir=fpir,
        left_out_samples=measured,
        expected_fnir=unnamed if enough else None,
        left_out_accuracy=ranked_first[has_mate].mean() if enough else None,
        confused=confused[:MOST_LISTED],
        suspects=suspects,
        warnings=_warnings(round(unnamed * measured), measured),
        details=fitted.details,
    )


def _swapped(left_out: LeftOut) -> np.ndarray:
    """Samples that match a rival as true ones usually do, and their own person as a rival does.

    None does where the method is too weak to keep those two levels apart.
    """
    genuine, impostor = (each[np.isfinite(each)] for each in (left_out.genuine, left_out.impostor))
    if not (len(genuine) and len(impostor)):
        return np.zeros(len(left_out.genuine), bool)
    low_true, between = np.quantile(genuine, 0.25), (np.median(genuine) + np.median(impostor)) / 2
    return (low_true > between) & (left_out.impostor >= low_true) & (left_out.genuine < between)


def _warnings(unnamed: int, measured: int) -> list[str]:
    if measured < LEAST_FOR_A_WARNING or 2 * unnamed <= measured:
        return []
    return [
        f"This model is likely to leave most people unnamed: it did not name {unnamed} of "
        f"{measured} enrolled samples when each was left out. Enrol more and clearer samples of "
        "each person, and for photos use the method ensemble with the weight files."
    ]

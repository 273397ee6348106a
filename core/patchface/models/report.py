"""The training report: expected error rates, and the people and samples worth a second look."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from patchface.models.calibration import ImpostorTail, threshold_for
from patchface.models.engine import Fitted
from patchface.models.results import Confusion, SuspectSample, TrainingReport

MOST_LISTED = 50
# A few strangers pass by design, so a pair is listed only when it recurs.
CONFUSED_SHARE = 0.25


def build_report(
    subjects: Sequence[str], counts: np.ndarray, fitted: Fitted, tail: ImpostorTail, fpir: float
) -> TrainingReport:
    left_out, threshold = fitted.left_out, threshold_for(fpir)
    own = np.repeat(np.arange(len(counts)), counts)[left_out.sample]
    position = left_out.sample - (np.cumsum(counts) - counts)[own]
    has_mate = np.isfinite(left_out.genuine)
    ranked_first = left_out.genuine >= left_out.impostor
    own_accepted = tail.confidence(left_out.genuine, len(subjects)) >= threshold
    rival_accepted = tail.confidence(left_out.impostor, len(subjects)) >= threshold

    pairs = Counter(
        (min(pair), max(pair))
        for pair in zip(own[rival_accepted], left_out.rival[rival_accepted], strict=True)
    )
    tried = np.bincount(own, minlength=len(counts))
    confused = [
        Confusion(subjects=(subjects[first], subjects[second]), samples=samples)
        for (first, second), samples in pairs.most_common()
        if samples >= CONFUSED_SHARE * (tried[first] + tried[second])
    ]

    doubtful = np.flatnonzero(has_mate & ~ranked_first)
    worst_first = doubtful[np.argsort((left_out.genuine - left_out.impostor)[doubtful])]
    suspects = [
        SuspectSample(
            subject=subjects[own[row]],
            sample=position[row],
            looks_like=subjects[left_out.rival[row]] if rival_accepted[row] else None,
        )
        for row in worst_first[:MOST_LISTED]
    ]

    measurable = has_mate.any()
    return TrainingReport(
        people=len(subjects),
        samples=int(counts.sum()),
        threshold=threshold,
        expected_fpir=fpir,
        expected_fnir=1 - (ranked_first & own_accepted)[has_mate].mean() if measurable else None,
        left_out_accuracy=ranked_first[has_mate].mean() if measurable else None,
        confused=confused[:MOST_LISTED],
        suspects=suspects,
        details=fitted.details,
    )

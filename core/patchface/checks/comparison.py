"""Whether two faces are one person's, with no gallery."""

from collections.abc import Sequence

from patchface.models.calibration import REFERENCE_FPIR, threshold_for
from patchface.models.results import Verification
from patchface.models.training import draft
from patchface.vision import Face, Vision

THRESHOLD = threshold_for(REFERENCE_FPIR)  # as in a gallery that was trained with the defaults


def compare(
    face: Face, others: Sequence[Face], vision: Vision, threshold: float | None = None
) -> list[Verification]:
    """Each pair is decided as a gallery of one would, so strangers in like masks do not match."""
    threshold = THRESHOLD if threshold is None else threshold
    alone, results = None, []
    for other in others:
        # The better face is the one enrolled, so the order of the two does not matter.
        if _rank(other) > _rank(face):
            model, probe = draft({"one": [other.sample]}, input="photo", vision=vision), face
        else:
            alone = alone or draft({"one": [face.sample]}, input="photo", vision=vision)
            model, probe = alone, other
        results.append(model.verify(probe.sample, "one", threshold=threshold))
    return results


def _rank(face: Face) -> tuple[float, bytes]:
    return face.quality.score, face.sample.tobytes()

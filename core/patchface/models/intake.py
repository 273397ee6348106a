"""What is kept of an image or a vector that is enrolled, and when it repeats another.

The service, the offline commands and the evaluation all use these.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from patchface.errors import InputError
from patchface.samples import InputKind, Sample, check_vector
from patchface.vision import FaceChoice, StoredFace, Vision

VECTOR_TYPE = np.dtype("<f4")
Place = Sequence[int] | None  # a face's box; None for a vector


@dataclass(frozen=True)
class StoredVector:
    data: bytes
    digest: str
    detector: None = None
    box: None = None


Stored = StoredFace | StoredVector


def take_in(
    content: bytes | np.ndarray, input: InputKind, vision: Vision, face: FaceChoice = None
) -> Stored:
    """With none of the checks at sign-up, as if forced. `patchface.checks.photos` has those."""
    if isinstance(content, bytes):
        return vision.read_enrolment(content, input, face)
    data = check_vector(content).astype(VECTOR_TYPE).tobytes()
    return StoredVector(data, hashlib.sha256(data).hexdigest())


def sample_of(stored: Stored, input: InputKind, vision: Vision) -> Sample:
    if isinstance(stored, StoredVector):
        return np.frombuffer(stored.data, VECTOR_TYPE)
    return vision.sample_of(stored, input)


def same_place(first: Place, second: Place) -> bool:
    """Whether two samples of one digest repeat each other.

    A group photo may serve several people, and two detectors box one face differently.
    """
    if first is None or second is None:
        return True
    (x, y, width, height), (other_x, other_y, other_width, other_height) = first, second
    centre_x, centre_y = other_x + other_width / 2, other_y + other_height / 2
    return x <= centre_x <= x + width and y <= centre_y <= y + height


@dataclass
class Repeats:
    """Keeps repeats out of a gallery that is gathered in memory."""

    _seen: dict[str, list[tuple[str, Place]]] = field(default_factory=lambda: defaultdict(list))

    def admit(self, label: str, digest: str, box: Place) -> None:
        for earlier, earlier_box in self._seen[digest]:
            if same_place(earlier_box, box):
                kind = "vector" if box is None else "image"
                raise InputError("duplicate_image", f"the same {kind} as {earlier}")
        self._seen[digest].append((label, box))

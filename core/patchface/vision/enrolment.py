"""Which face of a photo is enrolled, and when none can be."""

from collections.abc import Sequence

from patchface.errors import InputError
from patchface.vision.faces import Box, FaceChoice

RIVAL_AREA = 0.5
USE_CROPS = 'If the image is an already cropped face, enrol it in a gallery whose input is "crop".'


def choose_face(boxes: Sequence[Box], size: tuple[int, int], choice: FaceChoice) -> int:
    """The position of the face to enrol, among boxes that are ordered largest first."""
    facts = {"boxes": [box._asdict() for box in boxes]}
    if not boxes:
        raise InputError(
            "no_face", f"No face was found. Use a photo that shows one clearly. {USE_CROPS}", facts
        )
    if choice is None and len(boxes) > 1 and boxes[1].area > RIVAL_AREA * boxes[0].area:
        raise InputError(
            "several_faces",
            f"The photo shows {len(boxes)} faces, and none is clearly the largest. Crop it to one "
            f"person, or set `face` to {_choices(boxes)}.",
            facts,
        )
    if choice in (None, "largest"):
        index = 0
    elif choice == "center":
        index = min(range(len(boxes)), key=lambda i: _distance_from_centre(boxes[i], size))
    elif isinstance(choice, int) and 0 <= choice < len(boxes):
        index = choice
    else:
        raise InputError(
            "no_such_face",
            f"There is no face {choice!r}: the photo shows {len(boxes)}. "
            f"Set `face` to {_choices(boxes)}.",
            facts,
        )
    return index


def _choices(boxes: Sequence[Box]) -> str:
    return f"largest, center or an index from 0 (the largest) to {len(boxes) - 1}"


def _distance_from_centre(box: Box, size: tuple[int, int]) -> float:
    return abs(complex(2 * box.x + box.width - size[0], 2 * box.y + box.height - size[1]))

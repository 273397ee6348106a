"""Tells whether images are whole photos, or faces that are already cropped."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from patchface.errors import InputError
from patchface.samples import InputKind
from patchface.vision.decode import decode_image
from patchface.vision.pipeline import MAX_CROP_SIDE, Vision

IMAGES_TO_GUESS_FROM = 15
LEAST_FACE_SHARE_OF_CROP = 1 / 3

Image = TypeVar("Image")


def guess_input(
    images: Sequence[Image], read: Callable[[Image], bytes], vision: Vision
) -> InputKind:
    """Images are crops when most are small, and show no background around a face."""
    verdicts = []
    for image in images[:: max(1, len(images) // IMAGES_TO_GUESS_FROM)]:
        with suppress(InputError):  # Reported when it is read for training.
            verdicts.append(_looks_cropped(read(image), vision))
    return "crop" if 2 * sum(verdicts) > len(verdicts) else "photo"


def _looks_cropped(data: bytes, vision: Vision) -> bool:
    height, width = decode_image(data, vision.limits).shape[:2]
    return max(height, width) <= MAX_CROP_SIDE and all(
        face.box.area >= LEAST_FACE_SHARE_OF_CROP * height * width
        for face in vision.read_probe(data, "photo")[:1]
    )

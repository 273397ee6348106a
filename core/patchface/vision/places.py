"""Faces whose places are known, so that no detector has to find them under a cover."""

from collections.abc import Sequence

import numpy as np

from patchface.errors import InputError, LimitError
from patchface.vision.align import FACE_SIZE
from patchface.vision.colour import as_rgb
from patchface.vision.decode import ImageLimits
from patchface.vision.faces import Box, Face
from patchface.vision.picture import Picture, open_picture
from patchface.vision.quality import quality_of

Place = Sequence[Sequence[float]]  # a face's transform
CORNERS = np.array([[0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]])


def faces_at(data: bytes, places: Sequence[Place], limits: ImageLimits) -> list[Face]:
    if len(places) > limits.max_faces:
        raise LimitError(
            "too_many_faces", f"There are {len(places)} places; the limit is {limits.max_faces}."
        )
    with open_picture(data, limits) as picture:
        return [_face_at(picture, np.array(place, float)) for place in places]


def _face_at(picture: Picture, transform: np.ndarray) -> Face:
    """Its box is the part of the image that the aligned face spans."""
    corners = np.rint((transform @ CORNERS).T.clip(0, picture.size)).astype(int)
    box = Box(*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
    if not box.area or abs(np.linalg.det(transform[:, :2])) < 1:
        raise InputError("no_such_face", "A place is empty, or lies outside the image.")
    pixels = picture.view(transform / [FACE_SIZE, FACE_SIZE, 1], FACE_SIZE)
    sample = as_rgb(picture.in_srgb(pixels))
    return Face(sample, box, transform, 1.0, picture.size, quality_of(sample, box.height, "photo"))

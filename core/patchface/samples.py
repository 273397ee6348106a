"""What a sample is, and the one place that decides whether an array is a usable one."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from patchface.errors import InputError, LimitError

InputKind = Literal["photo", "crop", "vector"]
# photo: the aligned face, (112, 112, 3) uint8 RGB. crop: (h, w) or (h, w, 3) uint8, of any size.
# vector: (d,) floats.
Sample = np.ndarray
People = Sequence[Sequence[Sample]]

MAX_VECTOR_LENGTH = 65_536


def check_samples(
    samples: Sequence[ArrayLike], input: InputKind, vector_length: int | None = None
) -> list[Sample]:
    if input == "vector":
        return [check_vector(sample, vector_length) for sample in samples]
    return [_check_image(sample) for sample in samples]


def check_vector(values: ArrayLike, length: int | None = None) -> Sample:
    try:
        with np.errstate(over="ignore"):
            vector = np.asarray(values, dtype=np.float32)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("invalid_vector", "A vector must be a flat list of numbers.") from error
    if vector.ndim != 1 or vector.size == 0:
        raise InputError("invalid_vector", "A vector must be a flat, non-empty list of numbers.")
    if vector.size > MAX_VECTOR_LENGTH:
        raise LimitError(
            "vector_too_long",
            f"The vector has {vector.size} values; the limit is {MAX_VECTOR_LENGTH}.",
        )
    if length is not None and vector.size != length:
        raise InputError(
            "wrong_vector_length",
            f"The vector has {vector.size} values, but this gallery's have {length}.",
        )
    if not np.isfinite(vector).all():
        position = int(np.flatnonzero(~np.isfinite(vector))[0]) + 1
        raise InputError(
            "invalid_vector", f"Value {position} of the vector is NaN, infinite or beyond float32."
        )
    if not vector.any():
        raise InputError("zero_vector", "The vector is all zeros, so it has no direction to match.")
    return vector


def _check_image(values: ArrayLike) -> Sample:
    image = np.asarray(values)
    grey_or_rgb = image.ndim == 2 or (image.ndim == 3 and image.shape[2] == 3)
    if not grey_or_rgb or image.size == 0 or image.dtype.kind not in "uif":
        raise InputError(
            "invalid_image",
            f"An image must be a numeric (height, width) or (height, width, 3) array, "
            f"not {image.dtype} of shape {image.shape}.",
        )
    if image.dtype == np.uint8:
        return image
    # Floats follow scikit-image's convention, and 16-bit images use their whole range.
    white = 1 if image.dtype.kind == "f" else 65_535 if image.dtype == np.uint16 else 255
    if not (image.min() >= 0 and image.max() <= white):
        raise InputError(
            "invalid_image",
            f"An image of {image.dtype} must hold values from 0 to {white}. Scale it, "
            "or convert it to uint8.",
        )
    return np.rint(image * (255 / white)).astype(np.uint8)

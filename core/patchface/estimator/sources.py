"""Reads faces in whichever form a program holds them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy.sparse import issparse

from patchface.errors import InputError
from patchface.samples import InputKind, Sample, check_vector
from patchface.vision import Face, Vision
from patchface.vision.in_memory import pixels_of

Source = str | os.PathLike[str] | bytes | Image.Image | ArrayLike
ONE_IMAGE = (str, os.PathLike, bytes, Image.Image)


def listed(sources: Iterable[Source]) -> list[Any]:
    """A path would iterate as letters, a photo as rows of pixels, and a table as its headings."""
    if issparse(sources):
        raise InputError("invalid_vector", "A sparse matrix cannot be used. Call its toarray().")
    if not isinstance(sources, ONE_IMAGE):
        array = np.asarray(sources) if hasattr(sources, "__array__") else None
        if array is None or array.ndim != 3 or array.shape[2] not in (3, 4):
            return list(sources if array is None else array)
    raise InputError("one_image", "This takes several faces. Put a single image in a list.")


def is_vector(source: Source) -> bool:
    return not isinstance(source, ONE_IMAGE) and np.ndim(source) < 2


def file_of(source: Source) -> bytes:
    """Every image goes the way of an upload, so that each of its forms gives the same answer."""
    if isinstance(source, bytes):
        return source
    if isinstance(source, str | os.PathLike):
        try:
            return Path(source).read_bytes()
        except OSError as error:
            raise InputError("file_unreadable", f"It cannot be read: {error.strerror}.") from error
    pixels = pixels_of(source)
    return cv2.imencode(".bmp", pixels if pixels.ndim == 2 else pixels[..., ::-1])[1].tobytes()


def read_samples(
    sources: Sequence[Any], input: InputKind, vision: Vision, length: int | None = None
) -> list[Sample]:
    """Of a photo, the largest face. `length` is a vector's, and by default the first one's."""
    samples = []
    for position, source in enumerate(sources):
        with _naming(source, f"Input {position}", position=position):
            if input == "vector":
                samples.append(check_vector(source, length))
                length = len(samples[0])
            elif faces := vision.read_probe(file_of(source), input):
                samples.append(faces[0].sample)
            else:
                raise InputError("no_face", "No face was found. Use a photo that shows one.")
    return samples


def read_faces(source: Source, input: InputKind, vision: Vision) -> list[Face]:
    if input == "vector":
        raise InputError("wrong_input", "This model takes vectors, which have no boxes.")
    with _naming(source, "The image"):
        return vision.read_probe(file_of(source), input)


@contextmanager
def _naming(source: Source, otherwise: str, **facts: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        path = source if isinstance(source, str | os.PathLike) else getattr(source, "filename", "")
        detail = f"{path or otherwise}: {error.detail}"
        raise type(error)(error.code, detail, error.facts | facts) from error

"""An upload as a pyramid of halved images, decoded no finer than is asked for."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from patchface.vision.align import warp
from patchface.vision.budget import room_for
from patchface.vision.colour import in_srgb
from patchface.vision.decode import decode
from patchface.vision.formats import ImageLimits, open_image

# A quarter of a 12-megapixel photo's width and height.
OVERVIEW_AREA = 800_000
# A view comes from the level nearest its own scale, which it stretches by at most this.
MAX_STRETCH = 1.4


class Picture:
    """Level r has one pixel for r x r of the upright upload, where r is a power of two."""

    def __init__(self, data: bytes, limits: ImageLimits) -> None:
        self._data, self._limits = data, limits
        width, height = open_image(data, limits).size
        self.overview_level = _overview_level(width * height)
        decoded = decode(data, limits, self.overview_level)
        self.size, self._profile = decoded.size, decoded.profile
        self._levels = {decoded.reduction: decoded.pixels}

    def level(self, level: int) -> np.ndarray:
        if level < min(self._levels):
            decoded = decode(self._data, self._limits, level)
            self._levels[decoded.reduction] = decoded.pixels
        if level not in self._levels:
            self._levels[level] = _halved(self.level(level // 2))
        return self._levels[level]

    def scale_of(self, pixels: np.ndarray) -> np.ndarray:
        """(2, 1): the upload's width and height over those of one of its levels."""
        return np.divide(self.size, pixels.shape[1::-1])[:, None]

    def view(self, placement: np.ndarray, size: int, stretch: float = MAX_STRETCH) -> np.ndarray:
        """A size x size image whose point p shows the upload at placement @ p.

        A level that is decoded already serves as long as it needs no more than `stretch`.
        """
        step = float(np.hypot(*placement[:, 0]))
        wanted, needed = _power_of_two(step * MAX_STRETCH), _power_of_two(step * stretch)
        finest = min(self._levels)
        pixels = self.level(wanted if needed < finest else max(wanted, finest))
        return warp(pixels, placement / self.scale_of(pixels), size)

    def fitted(self, longest: int) -> np.ndarray:
        """The whole upload in sRGB, scaled down if a side is above `longest`."""
        excess = max(self.size) / longest
        pixels = self.level(_power_of_two(excess))
        if excess > 1:
            size = [max(round(side / excess), 1) for side in self.size]
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        return self.in_srgb(pixels)

    def in_srgb(self, pixels: np.ndarray) -> np.ndarray:
        """Detectors do without the colour profile, so only what is kept pays for it."""
        return in_srgb(pixels, self._profile)

    def digest(self) -> str:
        """Equal for equal pixels, whatever the format and metadata around them."""
        pixels = np.ascontiguousarray(in_srgb(self.level(1), None))
        digest = hashlib.sha256(str(pixels.shape).encode())
        digest.update(pixels.data)
        return digest.hexdigest()


class DecodedPicture(Picture):
    """Of pixels that are upright and in sRGB already, such as a clip's frame."""

    def __init__(self, pixels: np.ndarray) -> None:
        height, width = pixels.shape[:2]
        self.overview_level = _overview_level(width * height)
        self.size, self._profile, self._levels = (width, height), None, {1: pixels}


@contextmanager
def open_picture(data: bytes, limits: ImageLimits) -> Iterator[Picture]:
    """The way to read an upload: it waits for memory, and gives it back. One at a time a thread."""
    with room_for(open_image(data, limits)):
        picture = Picture(data, limits)
        try:
            yield picture
        finally:
            picture._levels.clear()  # An error's traceback may keep the picture for long.


def _overview_level(area: int) -> int:
    level = 1
    while area > OVERVIEW_AREA * level**2:
        level *= 2
    return level


def _power_of_two(most: float) -> int:
    return 1 << max(int(most).bit_length() - 1, 0)


def _halved(pixels: np.ndarray) -> np.ndarray:
    # Only an exact half takes OpenCV's fast path, so a side may come out rounded.
    half_x, half_y = (0.5 if side > 1 else 1 for side in pixels.shape[1::-1])
    return cv2.resize(pixels, None, fx=half_x, fy=half_y, interpolation=cv2.INTER_AREA)

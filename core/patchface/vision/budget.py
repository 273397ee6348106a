"""Bounds the pixels that a process holds decoded at once, however many threads it has."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PIL.ImageFile import ImageFile

from patchface.vision.formats import ImageLimits, memory_weight

# An image of this size takes less memory than the detector that scans it, and never waits.
SMALL_PIXELS = 1_000_000


class Budget:
    """First come, first served. What is larger than the whole budget gets it alone."""

    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._first_in_line = threading.Lock()
        self._freed = threading.Condition()

    @contextmanager
    def share(self, amount: int) -> Iterator[None]:
        amount = min(amount, self._total)
        with self._first_in_line, self._freed:
            self._freed.wait_for(lambda: self._free >= amount)
            self._free -= amount
        try:
            yield
        finally:
            with self._freed:
                self._free += amount
                self._freed.notify()


PIXELS = Budget(ImageLimits.max_pixels)


@contextmanager
def room_for(image: ImageFile) -> Iterator[None]:
    """Wait until the image may be decoded. Never ask for a second while holding one."""
    pixels = int(image.width * image.height * memory_weight(image))
    if pixels <= SMALL_PIXELS:
        yield
    else:
        with PIXELS.share(pixels):
            yield

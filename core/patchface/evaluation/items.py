"""A labelled image or vector that is read on demand, and the edits that protocols make to it."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from patchface.vision.decode import decode_image

# Hashable, with a stable repr: the repr seeds the edit, and the edit is part of an item's identity.
Edit = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def seeded(*key: object) -> np.random.Generator:
    """A generator that depends on its key alone, so that no draw disturbs another."""
    return np.random.default_rng([zlib.crc32(ascii(part).encode()) for part in key])


@dataclass(frozen=True)
class Item:
    person: str
    name: str
    source: Path | np.ndarray = field(compare=False)
    edits: tuple[Edit, ...] = ()

    def edited(self, edit: Edit) -> Self:
        return replace(self, edits=(*self.edits, edit))

    def chance(self, *purpose: object) -> np.random.Generator:
        """The same in every run, whatever the file's format and folder."""
        return seeded(self.person, Path(self.name).stem, *purpose)

    def values(self) -> np.ndarray:
        """The pixels, or the vector. An item gets the same cover in every run."""
        values = _decoded(self.source) if isinstance(self.source, Path) else self.source
        for edit in self.edits:
            values = edit(values, self.chance(edit))
        return values

    def file(self) -> bytes:
        """The image as a user would upload it."""
        if isinstance(self.source, Path) and not self.edits:
            return self.source.read_bytes()
        buffer = io.BytesIO()
        Image.fromarray(self.values()).save(buffer, "BMP")
        return buffer.getvalue()


@lru_cache(maxsize=2600)  # The largest public set, which is decoded once for all its covers.
def _decoded(path: Path) -> np.ndarray:
    return decode_image(path.read_bytes())


@dataclass(frozen=True)
class NoiseBlocks:
    """Squares of Gaussian noise at random places, as many as Eq. 37 of the LRE paper says."""

    side: int

    def count(self, area: int) -> int:
        return max(round(0.4 * area / self.side**2), 3)

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        height, width = image.shape[:2]
        covered = image.copy()
        for _ in range(self.count(height * width)):
            top, left = rng.integers([height - self.side + 1, width - self.side + 1])
            block = covered[top : top + self.side, left : left + self.side]
            block[...] = np.clip(np.rint(rng.normal(128, 64, block.shape)), 0, 255)
        return covered


@dataclass(frozen=True)
class Band:
    """One random colour over rows `top` to `bottom` and columns 80 to 170 of an LFW photo."""

    top: int
    bottom: int

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        covered = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
        covered[self.top : self.bottom, 80:170] = rng.integers(256, size=3)
        return covered


@dataclass(frozen=True)
class Centre:
    side: int

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        top, left = ((length - self.side) // 2 for length in image.shape[:2])
        return image[top : top + self.side, left : left + self.side]

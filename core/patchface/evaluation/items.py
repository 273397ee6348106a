"""A labelled image or vector that is read on demand."""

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
    central: bool = False  # The labelled face is the one in the middle, and may not be the largest.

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

    def centre(self) -> np.ndarray | None:
        """A point on the labelled face, unless that is the largest."""
        return np.divide(self.values().shape[1::-1], 2) if self.central else None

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

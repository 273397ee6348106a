"""Keeps a training's blocks on disk, so that its memory does not grow with the gallery."""

import mmap
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from patchface.lre.roster import BY_PERSON, Block

ALIGNMENT = 64


def spilled(blocks: Iterable[Block], folder: Path) -> list[Block]:
    """The same blocks, mapped from a file that has no name and goes when they do."""
    with tempfile.TemporaryFile(dir=folder) as file:

        def write(array: np.ndarray) -> tuple[tuple[int, ...], np.dtype, int]:
            file.write(bytes(-file.tell() % ALIGNMENT))
            offset = file.tell()
            file.write(np.ascontiguousarray(array).data)
            return array.shape, array.dtype, offset

        places = [
            {key: write(array) for key, array in block.arrays(BY_PERSON).items()}
            for block in blocks
        ]
        file.flush()
        whole = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return [
        Block.restore(
            {key: np.ndarray(shape, kind, whole, at) for key, (shape, kind, at) in parts.items()},
            BY_PERSON,
        )
        for parts in places
    ]

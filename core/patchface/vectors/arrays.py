"""NumPy's files: one array of vectors, and in an .npz perhaps one of labels."""

import zipfile
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap

from patchface.errors import LimitError
from patchface.vectors.table import LABEL_NAMES, Table, check_bytes, unreadable

VECTOR_NAMES = ("vectors", "features", "embeddings", "x")
HOW_TO_SAVE = "Save it with np.savez(path, vectors=vectors, labels=np.array(labels, dtype=str))."


def read_arrays(path: Path) -> Table:
    arrays = _load(path)
    label_name = next((name for name in LABEL_NAMES if name in arrays), None)
    if label_name is None and sorted(array.ndim for array in arrays.values()) == [1, 2]:
        label_name = min(arrays, key=lambda name: arrays[name].ndim)
    others = [name for name in arrays if name != label_name]
    candidates = [name for name in others if name in VECTOR_NAMES] or others
    if len(candidates) != 1:
        raise unreadable(
            f"Cannot tell which array holds the vectors, of: {', '.join(arrays)}. {HOW_TO_SAVE}"
        )
    rows = np.atleast_2d(arrays[candidates[0]])
    if rows.ndim != 2 or rows.dtype.kind not in "biuf":
        raise unreadable(
            f"It holds {rows.dtype} of shape {rows.shape}. Vectors are real numbers, one a row."
        )
    return Table(rows, None if label_name is None else _labels(arrays[label_name], len(rows)))


def _load(path: Path) -> dict[str, np.ndarray]:
    try:
        if path.suffix.lower() == ".npy":
            return {"vectors": np.array(open_memmap(path, mode="r"))}
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with np.load(path, allow_pickle=False) as arrays:
            return {name.lower(): np.asarray(arrays[name]) for name in arrays.files}
    except (LimitError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # A damaged header or archive can raise nearly anything.
        raise unreadable(
            f"It is damaged, or holds Python objects, which are never loaded. {HOW_TO_SAVE}"
        ) from error


def _labels(array: np.ndarray, count: int) -> list[str]:
    if array.size != count:
        raise unreadable(f"It has {count} vectors and {array.size} labels. Give each vector one.")
    return [_label(value) for value in array.ravel().tolist()]


def _label(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return value.decode() if isinstance(value, bytes) else str(value)

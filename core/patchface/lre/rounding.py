"""Numbers from -1 to 1 in one byte each. A sum over many patches does not notice the rounding."""

import numpy as np

STEPS = 127
BYTES_AT_ONCE = 2**17  # As floats, so many still fit in a core's own cache.


def to_bytes(values: np.ndarray) -> np.ndarray:
    return np.rint(values * STEPS).astype(np.int8)


def to_floats(rounded: np.ndarray) -> np.ndarray:
    return rounded / np.float32(STEPS)


def to_half(values: np.ndarray) -> np.ndarray:
    """Still float32, but with values that a file can hold in half the room."""
    return values.astype(np.float16).astype(np.float32)


def products(rounded: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """(A, ..., d) bytes times (A, d, n) or (d, n) floats, as (A, rows, n).

    BLAS takes no bytes, so a few at a time become floats.
    """
    count, length = len(rounded), rounded.shape[-1]
    vectors = np.broadcast_to(vectors / np.float32(STEPS), (count, *vectors.shape[-2:]))
    step = max(BYTES_AT_ONCE // rounded[0].size, 1)
    result = np.empty((count, rounded[0].size // length, vectors.shape[2]), np.float32)
    for start in range(0, count, step):
        part = slice(start, start + step)
        wide = rounded[part].astype(np.float32, order="C")
        np.matmul(wide.reshape(len(wide), -1, length), vectors[part], out=result[part])
    return result

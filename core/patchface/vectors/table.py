"""What either kind of file is read into, before its rows are checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patchface.errors import InputError, LimitError

# What a label column or array may be called, in order of preference.
LABEL_NAMES = (
    *("label", "labels", "subject", "subjects", "person", "class", "target", "identity"),
    *("name", "names", "y"),
)
MAX_BYTES = 2**30


@dataclass(frozen=True)
class Table:
    rows: Sequence[np.ndarray] | np.ndarray
    labels: list[str] | None
    lines: list[int] | None = None  # of a text file
    headings: list[str] | None = None  # of the features, in lower case


def unreadable(detail: str) -> InputError:
    return InputError("invalid_vector_file", detail)


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            "vector_file_too_large",
            f"It holds {size:,} bytes, and the limit is {MAX_BYTES:,}. Split it into a folder.",
        )

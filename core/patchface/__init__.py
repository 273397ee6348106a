"""Face identification by linear representation ensembles and sparse representation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patchface.estimator import FaceIdentifier

__all__ = ["FaceIdentifier"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without NumPy and OpenCV.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("patchface.estimator"), name)

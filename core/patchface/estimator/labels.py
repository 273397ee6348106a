"""A model knows people by name. A caller's labels may be numbers, and come back as they went in."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from patchface.errors import InputError
from patchface.models.model import Model


def checked_labels(y: ArrayLike, faces: int) -> list[Any]:
    """As plain Python values, one for each face."""
    labels = np.asarray(y)
    if labels.shape not in [(faces,), (faces, 1)]:
        raise InputError(
            "wrong_labels",
            f"y should be a 1d array with a label for each of the {faces} faces, "
            f"but has the shape {labels.shape}.",
        )
    values = [each.item() if isinstance(each, np.generic) else each for each in labels.ravel()]
    for position, label in enumerate(values):
        if not (isinstance(label, str | int) or (isinstance(label, float) and label.is_integer())):
            raise InputError(
                "wrong_labels",
                f"Label {position} is {label!r}. A label is a name or a whole number, "
                "and never missing or continuous.",
            )
    return values


def name_of(label: Any, model: Model) -> str:
    """The name that the model has for this label, or would have."""
    named = dict(zip(labels_of(model).tolist(), model.subjects, strict=True))
    return named.get(label, str(label))


def labels_of(model: Model) -> np.ndarray:
    """One for each of `model.subjects`. They go by name, since `updated` reorders people."""
    fitted = model.origin.get("classes", [])
    by_name = {str(label): label for label in fitted}
    labels = [by_name[name] if name in by_name else _like(fitted, name) for name in model.subjects]
    return np.array(labels, object if len(set(map(type, labels))) > 1 else None)


def class_order(labels: np.ndarray) -> np.ndarray:
    """The positions that sort labels, with numbers before names."""
    values = labels.tolist()
    order = sorted(range(len(values)), key=lambda i: (isinstance(values[i], str), values[i]))
    return np.array(order, np.intp)


def _like(fitted: Sequence[Any], name: str) -> Any:
    """Among people who are numbered, "44" that was added later is 44."""
    for kind in {type(label) for label in fitted} & {int, float}:
        with suppress(ValueError):
            if str(kind(name)) == name:
                return kind(name)
    return name

"""A model's parts as named arrays, and back.

A field is saved under the key that `stored` gives it, so renaming the field breaks no file. A
number with a default is saved like the rest, so changing the default changes no stored model.
"""

from collections.abc import Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Arrays = dict[str, np.ndarray]
Part = TypeVar("Part")


def stored(key: str, default: Any = MISSING) -> Any:
    """A dataclass field that holds an array, a number, a tuple of numbers, or another part."""
    return field(default=default, metadata={"key": key})


def pack(part: Any, prefix: str = "") -> Arrays:
    arrays: Arrays = {}
    for name, key in _keys(part, prefix).items():
        if is_dataclass(value := getattr(part, name)):
            arrays |= pack(value, f"{key}.")
        elif value is not None:
            arrays[key] = np.atleast_1d(value)
    return arrays


def unpack(
    kind: type[Part], arrays: Mapping[str, np.ndarray], prefix: str = "", **rest: Any
) -> Part:
    """`rest` gives the fields that are not stored."""
    hints = get_type_hints(kind)
    keys = _keys(kind, prefix).items()
    return kind(**{name: _value(hints[name], arrays, key) for name, key in keys}, **rest)


def _keys(part: Any, prefix: str) -> dict[str, str]:
    return {each.name: prefix + each.metadata["key"] for each in fields(part) if each.metadata}


def _value(kind: Any, arrays: Mapping[str, np.ndarray], key: str) -> Any:
    if isinstance(kind, UnionType):
        if not any(f"{name}.".startswith(f"{key}.") for name in arrays):
            return None
        (kind,) = set(get_args(kind)) - {NoneType}
    if isinstance(kind, type) and is_dataclass(kind):
        return unpack(kind, arrays, f"{key}.")
    if get_origin(kind) is tuple:
        return tuple(arrays[key].tolist())
    return kind(arrays[key].item()) if kind in (bool, int, float) else arrays[key]

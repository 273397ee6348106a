"""A model's parts as named arrays, and back.

A field is saved under the key that `stored` gives it, so renaming the field breaks no file. A
number with a default is saved like the rest, so changing the default changes no stored model.
"""

import json
from collections.abc import Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

Arrays = dict[str, np.ndarray]
Part = TypeVar("Part")
FITTED = Path(str(files("patchface"))) / "fitted"  # what `python -m benchmarks.calibrate` writes


def stored(key: str, default: Any = MISSING, *, halved: bool = False) -> Any:
    """A dataclass field that holds an array, a number, a tuple of numbers, or another part.

    A `halved` float32 array is saved as float16, if that loses nothing.
    """
    return field(default=default, metadata={"key": key, "halved": halved})


def pack(part: Any, prefix: str = "") -> Arrays:
    arrays: Arrays = {}
    for name, key, _, halved in _stored_fields(part.__class__):
        if is_dataclass(value := getattr(part, name)):
            arrays |= pack(value, f"{prefix}{key}.")
        elif value is not None:
            arrays[prefix + key] = _halved(value) if halved else np.atleast_1d(value)
    return arrays


def unpack(
    kind: type[Part], arrays: Mapping[str, np.ndarray], prefix: str = "", **rest: Any
) -> Part:
    """`rest` gives the fields that are not stored."""
    values = {
        name: _value(hint, arrays, prefix + key)
        for name, key, hint, _ in _stored_fields(cast(type, kind))
    }
    return kind(**values, **rest)


def read_fitted(kind: type[Part], name: str) -> Part:
    return read_json(kind, FITTED / f"{name}.json")


def read_json(kind: type[Part], path: Path) -> Part:
    lists = json.loads(path.read_bytes())
    return unpack(kind, {key: np.array(value, np.float32) for key, value in lists.items()})


def as_json(part: Any) -> str:
    """One key a line, to five decimals."""
    lines = (
        f"{json.dumps(key)}: {json.dumps(array.astype(float).round(5).tolist())}"
        for key, array in pack(part).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def _stored_fields(kind: Any) -> list[tuple[str, str, Any, bool]]:
    """Each one's name, key and type, and whether it may be halved."""
    hints = get_type_hints(kind)
    return [
        (each.name, each.metadata["key"], hints[each.name], each.metadata["halved"])
        for each in fields(kind)
        if each.metadata
    ]


def _halved(array: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        half = array.astype(np.float16)
    return half if np.array_equal(half, array) else array


def _value(kind: Any, arrays: Mapping[str, np.ndarray], key: str) -> Any:
    if isinstance(kind, UnionType):
        below = f"{key}."
        if key not in arrays and not any(name.startswith(below) for name in arrays):
            return None
        (kind,) = set(get_args(kind)) - {NoneType}
    if isinstance(kind, type) and is_dataclass(kind):
        return unpack(kind, arrays, f"{key}.")
    if get_origin(kind) is tuple:
        return tuple(arrays[key].tolist())
    if kind in (bool, int, float):
        return kind(arrays[key].item())
    return arrays[key].astype(np.float32) if arrays[key].dtype == np.float16 else arrays[key]

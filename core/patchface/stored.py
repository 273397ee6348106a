"""A model's parts as named arrays, and back.

A field is saved under the key that `stored` gives it, so renaming the field breaks no file. A
number with a default is saved like the rest, so changing the default changes no stored model.
"""

import json
from collections.abc import Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from importlib.resources import files
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

Arrays = dict[str, np.ndarray]
Part = TypeVar("Part")
FITTED = Path(str(files("patchface"))) / "fitted"  # what `python -m benchmarks.calibrate` writes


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

"""The model file: one uncompressed joblib dict of arrays and JSON. Loading it runs no code."""

from __future__ import annotations

import json
import mmap
import os
import pickle
import tempfile
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import joblib
import numpy as np
from joblib.numpy_pickle import NumpyArrayWrapper, NumpyUnpickler

from patchface.errors import ArtifactError
from patchface.models.calibration import ImpostorTail
from patchface.models.methods import METHODS
from patchface.models.model import Model
from patchface.models.results import TrainingReport
from patchface.stored import Arrays
from patchface.vision import Vision, open_vision
from patchface.vision.networks import SFACE_ID

FORMAT_VERSION = 2
# Plain choices. Arrays of a few numbers go into the metadata, from where they load far sooner.
FEW_NUMBERS = 16
# A mapping holds a file descriptor, of which hundreds of small models would leave none.
MAPPED_FROM_BYTES = 2**20
# Each key of the metadata that is a field of the Model as it stands, and that field.
PLAIN_FIELDS = {
    "method": "method",
    "input": "input",
    "detector": "detector",
    "embedding": "embedding",
    "embedding_id": "embedding_id",
    "vector_length": "vector_length",
    "outdated": "outdated",
    "origin": "origin",
}


def save_model(model: Model, path: str | Path) -> None:
    """Write atomically, readable by the owner only."""
    path = Path(path)
    arrays = {name: np.asarray(array, order="C") for name, array in model.engine.arrays().items()}
    few = {name: arrays.pop(name) for name in list(arrays) if 0 < arrays[name].size <= FEW_NUMBERS}
    metadata = json.dumps(
        {key: getattr(model, name) for key, name in PLAIN_FIELDS.items()}
        | {
            "params": model.params.model_dump(mode="json"),
            "subjects": model.subjects,
            "learned_from": model.learned_from,
            "tail": {"origin": model.tail.origin, "scale": model.tail.scale},
            "report": model.report.model_dump(mode="json"),
            "numbers": {name: [array.dtype.str, array.tolist()] for name, array in few.items()},
        },
        ensure_ascii=False,
    )
    content = {
        "patchface_format": FORMAT_VERSION,
        "checksum": _checksum(metadata, arrays),
        "metadata": metadata,
        "arrays": arrays,
    }
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            joblib.dump(content, file, protocol=4)
            file.flush()
            os.fsync(file.fileno())
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def load_model(path: str | Path, vision: Vision | None = None) -> Model:
    """Map a model into memory. One built with the embedding needs a `vision` that has it."""
    version, metadata, arrays = _read(Path(path))
    try:
        method = METHODS[metadata["method"]]
        if version == 1:  # It knew one embedding.
            metadata |= {"embedding_id": metadata["embedding"] and SFACE_ID, "outdated": False}
        vision = (vision or open_vision(None)).as_built(None, metadata["embedding_id"])
        tail = ImpostorTail(metadata["tail"]["origin"], metadata["tail"]["scale"])
        params = method.params.model_validate(metadata["params"])
        if version == 1:
            converted = method.engine.from_format1(arrays, params, metadata["input"], vision)
            engine, tail = converted.engine, converted.tail or tail
            metadata["outdated"] = converted.tail is not None
        else:
            engine = method.engine.restore(arrays, params, vision)
        taught = metadata.get("learned_from")
        return Model(
            learned_from=None if taught is None else tuple(taught),
            params=params,
            subjects=tuple(metadata["subjects"]),
            engine=engine,
            tail=tail,
            report=TrainingReport.model_validate(metadata["report"]),
            **{name: metadata[key] for key, name in PLAIN_FIELDS.items()},
        )
    except (KeyError, TypeError, ValueError) as error:
        raise _unreadable(Path(path)) from error


def _read(path: Path) -> tuple[int, dict[str, Any], Arrays]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise ArtifactError("model_unreadable", f"Cannot open {path}: {error.strerror}.") from error
    try:
        with file:
            content = _ArraysOnlyUnpickler(path, file).load()
        version = int(content["patchface_format"])
        if version <= FORMAT_VERSION:
            arrays = {name: np.asarray(array) for name, array in content["arrays"].items()}
            if content["checksum"] != _checksum(content["metadata"], arrays):
                raise ValueError("checksum mismatch")
            metadata = json.loads(content["metadata"])
            for name, (kind, values) in metadata.get("numbers", {}).items():
                arrays[name] = np.array(values, _numeric(np.dtype(kind)))
            return version, metadata, arrays
    except Exception as error:  # Unpickling stray bytes can raise nearly anything.
        raise _unreadable(path) from error
    raise ArtifactError(
        "model_too_new",
        f"{path.name} has format {version}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade patchface.",
    )


def _unreadable(path: Path) -> ArtifactError:
    return ArtifactError(
        "model_unreadable",
        f"{path.name} is damaged, or is not a patchface model. Copy it again, or train a new one.",
    )


def _checksum(metadata: str, arrays: dict[str, np.ndarray]) -> int:
    checksum = zlib.crc32(metadata.encode())
    for name, array in arrays.items():
        checksum = zlib.crc32(f"{name}{array.dtype.str}{array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return checksum


def _numeric(kind: np.dtype) -> np.dtype:
    # joblib keeps an array of objects as a second pickle inside the first.
    if kind.kind not in "biuf":
        raise pickle.UnpicklingError("only numeric arrays are admitted")
    return kind


class _NumericArrayWrapper(NumpyArrayWrapper):
    def read(self, unpickler: _ArraysOnlyUnpickler, ensure_native_byte_order: bool) -> np.ndarray:
        """A view of the one mapping, where joblib would map the file again for each array."""
        file = unpickler.file_handle
        if self.safe_get_numpy_array_alignment_bytes():
            file.seek(file.read(1)[0], os.SEEK_CUR)
        kind = _numeric(self.dtype)
        array = np.ndarray(self.shape, kind, unpickler.whole, file.tell(), order=self.order)
        file.seek(array.nbytes, os.SEEK_CUR)
        return array


class _ArraysOnlyUnpickler(NumpyUnpickler):
    def __init__(self, path: Path, file: BinaryIO) -> None:
        large = os.fstat(file.fileno()).st_size >= MAPPED_FROM_BYTES
        self.whole = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if large else file.read()
        file.seek(0)
        super().__init__(str(path), file, False)

    def find_class(self, module: str, name: str) -> Any:
        admitted = {
            ("joblib.numpy_pickle", "NumpyArrayWrapper"): _NumericArrayWrapper,
            ("numpy", "dtype"): np.dtype,
            # Only a label in joblib's header. The real class could be called on raw memory.
            ("numpy", "ndarray"): None,
        }
        return admitted[module, name]

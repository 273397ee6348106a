"""Images, vectors and files, as the bodies of requests and answers."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from patchface.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from PIL.Image import Image

# The path or the bytes of an image file, a Pillow image, an array of pixels, or a vector.
Probe: TypeAlias = "str | os.PathLike[str] | bytes | Image | Sequence[float] | np.ndarray"


def probes_body(probes: Sequence[Probe], **fields: str) -> dict[str, Any]:
    """httpx's keywords for these probes: images as multipart, vectors as JSON."""
    images = [_image_part(probe) for probe in probes if _is_image(probe)]
    vectors = [_numbers(probe) for probe in probes if not _is_image(probe)]
    if images and vectors:
        raise InputError("mixed_input", "Send images or vectors in one call, not both.")
    if images:
        return {"data": fields, "files": images}
    return {
        "json": fields | ({"vector": vectors[0]} if len(vectors) == 1 else {"vectors": vectors})
    }


def sequence_body(frames: Sequence[Probe], video: str | Path | bytes | None) -> dict[str, Any]:
    if video is None:
        return probes_body(frames)
    if frames:
        raise InputError("several_videos", "Send either frames, or one `video` alone.")
    return {"files": [("video", _image_part(video)[1])]}


def file_body(path: Path) -> dict[str, Any]:
    size = str(path.stat().st_size)
    headers = {"Content-Type": "application/octet-stream", "Content-Length": size}
    return {"content": _FileChunks(path), "headers": headers}


def write_file(path: Path, chunks: Iterable[bytes]) -> None:
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch) / "partial"
            partial.touch(mode=0o600)
            with partial.open("wb") as file:
                file.writelines(chunks)
            partial.replace(path)
    except OSError as error:
        raise InputError("file_unwritable", f"Cannot write {path}: {error.strerror}.") from error


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError("file_unreadable", f"Cannot read {path}: {error.strerror}.") from error


def _is_image(probe: Probe) -> bool:
    is_file = isinstance(probe, str | os.PathLike | bytes)
    # By their attributes, since importing Pillow or NumPy would slow every command down.
    return is_file or hasattr(probe, "getexif") or getattr(probe, "ndim", 1) > 1


def _image_part(image: Any) -> tuple[str, tuple[str, bytes]]:
    if isinstance(image, str | os.PathLike):
        path = Path(image)
        return "image", (os.fsencode(path.name).decode(errors="replace"), read_file(path))
    if not isinstance(image, bytes):
        from patchface.vision.decode import encode_png
        from patchface.vision.in_memory import pixels_of

        image = encode_png(pixels_of(image))
    return "image", ("image", image)


def _numbers(vector: Any) -> list[float]:
    # Only callers with vectors pay for importing NumPy.
    from patchface.samples import check_vector

    return check_vector(vector).tolist()


@dataclass(frozen=True)
class _FileChunks:
    """A file of any size as a body. Unlike an open file, it can be sent again after a 503."""

    path: Path

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from iter(lambda: file.read(2**20), b"")

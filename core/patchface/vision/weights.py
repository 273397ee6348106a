"""The two ONNX files: where they are, whether they are the right ones, and their download."""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from patchface.errors import MissingWeightsError

HOW_TO_GET = "Run `patchface weights pull`, or name their folder in PATCHFACE_WEIGHTS."
TIMEOUT_SECONDS = 5


@dataclass(frozen=True)
class WeightFile:
    repository: str
    name: str
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def read(self, folder: Path) -> bytes:
        path = folder / self.name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise MissingWeightsError(
                "weights_missing", f"Cannot read {path}: {error.strerror}. {HOW_TO_GET}"
            ) from error
        if not self.matches(content):
            raise MissingWeightsError(
                "weights_damaged",
                f"{path} is damaged or another version: its SHA-256 is not {self.sha256}. "
                "Replace it, or run `patchface weights pull`.",
            )
        return content


YUNET = WeightFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = WeightFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
WEIGHT_FILES = (YUNET, SFACE)


def default_weights_folder() -> Path:
    return platformdirs.user_cache_path("patchface") / "weights"


def has_weights(folder: Path) -> bool:
    return all((folder / file.name).is_file() for file in WEIGHT_FILES)


def pull_weights(folder: Path) -> None:
    """Download from the hub (or HF_ENDPOINT) each file that the folder lacks or holds damaged."""
    for file in WEIGHT_FILES:
        path = folder / file.name
        try:
            if not (path.is_file() and file.matches(path.read_bytes())):
                folder.mkdir(parents=True, exist_ok=True)
                _write_atomically(path, _download(file))
        except OSError as error:
            raise _failed(file, f"cannot write to {folder} ({error.strerror})") from error


def _download(file: WeightFile) -> bytes:
    import httpx

    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise _failed(file, "HF_HUB_OFFLINE is set")
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{file.repository}/resolve/main/{file.name}"
    try:
        response = httpx.get(url, follow_redirects=True, timeout=TIMEOUT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _failed(file, f"the hub cannot be reached ({error})") from error
    if not response.is_success:
        raise _failed(file, f"the hub answered {response.status_code}")
    if not file.matches(response.content):
        raise _failed(file, f"the hub sent a file whose SHA-256 is not {file.sha256}")
    return response.content


def _write_atomically(path: Path, content: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        partial = Path(scratch) / path.name
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def _failed(file: WeightFile, cause: str) -> MissingWeightsError:
    return MissingWeightsError(
        "weights_download_failed",
        f"Cannot download {file.name}: {cause}. Try again, or get it from "
        f"https://huggingface.co/{file.repository} and name its folder in PATCHFACE_WEIGHTS.",
    )

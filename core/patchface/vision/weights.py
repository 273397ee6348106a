"""The two ONNX files: where they are, whether they are the right ones, and their download."""

import hashlib
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from patchface.errors import MissingWeightsError

HOW_TO_GET = "Run `patchface weights pull`, or name their folder in PATCHFACE_WEIGHTS."
CONNECT_SECONDS = 10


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
                with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
                    _download(file, scratch).replace(path)
        except OSError as error:
            raise _failed(file, f"cannot write to {folder} ({error.strerror})") from error


def _download(file: WeightFile, folder: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # It is read on import.
    import httpx2
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    try:
        # The hub's client waits out a busy hub, but would also wait minutes for an absent network.
        with suppress(HfHubHTTPError, httpx2.ReadTimeout):
            url = hub.hf_hub_url(file.repository, file.name)
            hub.get_hf_file_metadata(url, timeout=CONNECT_SECONDS)
        path = Path(hub.hf_hub_download(file.repository, file.name, local_dir=folder))
    except Exception as error:  # Proxies, tokens and transports each have their own.
        cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
        raise _failed(file, " ".join(str(cause or error).split()).rstrip(".")) from error
    if not file.matches(path.read_bytes()):
        raise _failed(file, f"the hub sent a file whose SHA-256 is not {file.sha256}")
    return path


def _failed(file: WeightFile, cause: str) -> MissingWeightsError:
    return MissingWeightsError(
        "weights_download_failed",
        f"Cannot download {file.name}: {cause}. Try again, or get it from "
        f"https://huggingface.co/{file.repository} and name its folder in PATCHFACE_WEIGHTS.",
    )

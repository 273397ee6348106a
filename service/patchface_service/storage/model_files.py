"""Tells the model files that the service wrote from a user's own, without a database."""

import hashlib
import re
import secrets
from collections.abc import Callable
from pathlib import Path

SUFFIX = ".joblib"
RANDOM_DIGITS = 24
# Format 1 had plain random ids. There, only the service recorded a revision in a model.
FORMAT_1_MARK = b'"origin": {"revision": '
HEAD_BYTES = 4096


def new_model_id() -> str:
    """It ends in a checksum of itself, which no name that a user chose is likely to have."""
    return _with_checksum(secrets.token_hex(RANDOM_DIGITS // 2))


def written_by_service(file_name: str, read_head: Callable[[str], bytes]) -> bool:
    """`read_head` gives the first `HEAD_BYTES` of a model's file, by the model's id."""
    model_id = Path(file_name).stem
    if not re.fullmatch(f"[0-9a-f]{{32}}{re.escape(SUFFIX)}", file_name):
        return False
    checks_out = model_id == _with_checksum(model_id[:RANDOM_DIGITS])
    return checks_out or FORMAT_1_MARK in read_head(model_id)


def _with_checksum(digits: str) -> str:
    return digits + hashlib.sha256(f"patchface{digits}".encode()).hexdigest()[:8]

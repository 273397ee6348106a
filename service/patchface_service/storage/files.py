"""Folders that only their owner can read, and scratch space that no crash leaves behind."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from patchface.errors import InputError
from patchface_service.errors import DiskFullError
from patchface_service.storage.tables import new_id


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.chmod(0o700)
    except OSError as error:
        raise InputError(
            "home_unusable", f"Cannot use {path}: {error.strerror}. Name another with --home."
        ) from error
    return path


def move_durably(source: Path, target: Path) -> None:
    """After a power cut, the target is either whole or as it was."""
    source.chmod(0o600)
    _flush(source)
    source.replace(target)
    if os.name == "posix":
        _flush(target.parent)


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DiskFullError from error
        raise


class Scratch:
    """Each folder is locked while in use, so any process can tell which were abandoned."""

    def __init__(self, root: Path) -> None:
        self._root = private_folder(root)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        folder = self._root / new_id()
        with reporting_full_disk(), _owning(folder):
            folder.mkdir(mode=0o700)
            yield folder

    def sweep(self) -> None:
        for folder in self._root.glob("*/"):
            with suppress(Timeout), _owning(folder):
                pass


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, mode=0o600, blocking=False, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

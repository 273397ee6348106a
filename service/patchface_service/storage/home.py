"""Opens a home's database safely, and sets a damaged one aside."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import select, text

from patchface.errors import InputError
from patchface_service.errors import DamagedDatabaseError
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import Artifacts, open_artifacts
from patchface_service.storage.database import (
    SQLITE_FILE,
    Database,
    SqliteDatabase,
    connect,
    sqlite_files,
)
from patchface_service.storage.files import private_folder
from patchface_service.storage.migrations import migrate
from patchface_service.storage.tables import GalleryRow, Table

log = logging.getLogger(__name__)
DAMAGED_FOLDER = "damaged-"


@contextmanager
def claiming_home(settings: Settings) -> Iterator[None]:
    """One process runs a home's jobs. Two would share a worker id, and take each other's."""
    lock = FileLock(private_folder(settings.data_folder) / "server.lock", mode=0o600)
    holder = settings.data_folder / "server.pid"
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        process = "another patchface"
        with suppress(OSError, ValueError):
            process += f", process {int(holder.read_text())}"
        raise InputError(
            "home_in_use",
            f"The home {settings.home} is already in use by {process}. Stop that one first, "
            "or name another home with --home.",
        ) from error
    try:
        with suppress(OSError):  # A full disk must not keep the service from answering.
            holder.touch(mode=0o600)
            holder.write_text(str(os.getpid()))
        yield
    finally:
        lock.release()


def open_storage(settings: Settings) -> tuple[Database, Artifacts]:
    """Up to date, and never empty because the database was lost."""
    with ExitStack() as on_failure:
        database = on_failure.enter_context(closing(connect(settings)))
        migrate(database)
        artifacts = open_artifacts(settings, database)
        with database.read() as session:
            never_used = session.scalar(select(GalleryRow.id).limit(1)) is None
        if never_used and artifacts.strays():
            raise _lost_database(settings)
        on_failure.pop_all()
    for folder in settings.data_folder.glob(f"{DAMAGED_FOLDER}*"):
        log.warning("%s holds faces that erasure does not reach. Delete it when you can.", folder)
    return database, artifacts


def is_damaged(settings: Settings) -> bool:
    """Reads the whole file."""
    path = settings.data_folder / SQLITE_FILE
    if settings.database_url or not path.exists():
        return False
    try:
        with closing(SqliteDatabase(path)) as database:
            _check_whole(database)
    except DamagedDatabaseError:
        return True
    return False


def set_database_aside(settings: Settings) -> Path:
    """Returns the damaged file's new path."""
    folder = private_folder(settings.data_folder / f"{DAMAGED_FOLDER}{time.time_ns()}")
    for file in sqlite_files(settings.data_folder / SQLITE_FILE):
        with suppress(FileNotFoundError):
            file.rename(folder / file.name)
    return folder / SQLITE_FILE


def _check_whole(database: Database) -> None:
    with database.read() as session:
        if session.scalar(text("PRAGMA integrity_check(1)")) != "ok":
            raise DamagedDatabaseError
    migrate(database)
    # SQLite's own check sees neither a garbled column's name nor a garbled value.
    with database.read() as session:
        if session.scalar(text("PRAGMA foreign_key_check")):
            raise DamagedDatabaseError
        for table in Table.metadata.sorted_tables:
            for _ in session.execute(select(table), execution_options={"yield_per": 200}):
                pass


def _lost_database(settings: Settings) -> InputError:
    database = "PostgreSQL" if settings.database_url else settings.data_folder / SQLITE_FILE
    models = "PATCHFACE_ARTIFACT_URL" if settings.artifact_url else settings.models_folder
    return InputError(
        "database_missing",
        f"The database ({database}) is missing or empty, but {models} holds models that the "
        "service made. Put the database back, or run `patchface restore FILE` with a backup. "
        "To start with nobody enrolled, move those models away.",
    )

"""Transactions on SQLite or PostgreSQL. On both, readers see a snapshot and writers take turns."""

import json
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from sqlalchemy.orm import Session

from patchface.errors import InputError
from patchface_service.errors import DamagedDatabaseError, DiskFullError, UnavailableError
from patchface_service.settings import Settings
from patchface_service.storage.files import private_folder, reporting_full_disk
from patchface_service.storage.tables import SQLITE_PAGE_BYTES

FULL_DISK_CODES = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"}
# Our statements are fixed, so SQLite's general error means that the schema is not the one we wrote.
DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
BUSY_MILLISECONDS = 30_000
SQLITE_FILE = "patchface.db"


class Database(ABC):
    engine: Engine
    queue_url: str  # where DBOS keeps its records
    begin_read: str
    begin_write: str

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Keep it short: erased bytes cannot leave SQLite's log while a snapshot is open."""
        with _plain_errors(), Session(self.engine) as session:
            session.execute(text(self.begin_read))
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """On the disk when the block ends, or not at all."""
        with _plain_errors(), self._turn(), Session(self.engine, expire_on_commit=False) as session:
            session.execute(text(self.begin_write))
            yield session
            session.commit()

    @abstractmethod
    def scrub(self) -> bool:
        """Remove what deleted rows have left in the files. False means: try again later."""

    def discard_queue(self) -> bool:
        """Delete DBOS's records, if they are in a file of their own. No worker may be running."""
        return False

    def close(self) -> None:
        self.engine.dispose()

    def _turn(self) -> AbstractContextManager[object]:
        return nullcontext()


class SqliteDatabase(Database):
    begin_read = "BEGIN"
    begin_write = "BEGIN IMMEDIATE"

    def __init__(self, path: Path) -> None:
        path.touch(mode=0o600)
        # Parameters hold names and faces, which must stay out of tracebacks.
        self.engine = create_engine(
            _sqlite_url(path), hide_parameters=True, max_overflow=-1, json_deserializer=_stored_json
        )
        self._queue_file = path.with_name("queue.db")
        self.queue_url = _sqlite_url(self._queue_file).render_as_string()
        self._thread_lock = threading.Lock()
        self._process_lock = FileLock(path.with_suffix(".lock"), mode=0o600)
        event.listen(self.engine, "connect", _configure_sqlite)
        with _plain_errors(), self._turn(), self.engine.connect() as connection:
            connection.exec_driver_sql(f"PRAGMA page_size = {SQLITE_PAGE_BYTES}")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def scrub(self) -> bool:
        with _plain_errors(), self._turn(), self.engine.connect() as connection:
            # Writers wait while this waits for readers, so it soon gives up.
            connection.exec_driver_sql("PRAGMA busy_timeout = 100")
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}")

    def discard_queue(self) -> bool:
        for file in sqlite_files(self._queue_file):
            file.unlink(missing_ok=True)
        return True

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # Before 3.51.3, SQLite can lose a write that races another connection's checkpoint.
        with self._thread_lock, self._process_lock.acquire(poll_interval=0.002):
            yield


class PostgresDatabase(Database):
    begin_read = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
    # The timeout frees the lock from a replica that has frozen or lost its network.
    begin_write = (
        "SELECT set_config('idle_in_transaction_session_timeout', '60s', true), "
        "pg_advisory_xact_lock(hashtext('patchface'))"
    )

    def __init__(self, url: str) -> None:
        try:
            if make_url(url).get_backend_name() not in ("postgres", "postgresql"):
                raise exc.ArgumentError("not PostgreSQL")
            self.engine = create_engine(
                make_url(url).set(drivername="postgresql+psycopg"),
                hide_parameters=True,
                pool_pre_ping=True,
                connect_args={"connect_timeout": 3},
            )
        except (exc.ArgumentError, ValueError, ImportError) as error:
            raise InputError(
                "invalid_setting",
                "PATCHFACE_DATABASE_URL must look like postgresql://user:password@host/database, "
                "and needs patchface's `cluster` extra. Leave it unset for SQLite.",
            ) from error
        self.queue_url = self.engine.url.render_as_string(hide_password=False)

    def scrub(self) -> bool:
        with _plain_errors(), self.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM subjects, samples, signatures, models")
        return True


def connect(settings: Settings) -> Database:
    folder = private_folder(settings.data_folder)
    if settings.database_url:
        return PostgresDatabase(settings.database_url)
    return SqliteDatabase(folder / SQLITE_FILE)


def sqlite_files(path: Path) -> list[Path]:
    """A database's file comes last, so that its logs never outlive it."""
    return [path.with_name(path.name + ending) for ending in ("-wal", "-shm", "-journal", "")]


def _sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def _stored_json(stored: str) -> object:
    try:
        return json.loads(stored)
    except ValueError as error:
        raise DamagedDatabaseError from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` begin the transactions.
    connection.text_factory = bytes.decode  # whose error, unlike the default's, quotes no name
    connection.executescript(
        f"PRAGMA busy_timeout = {BUSY_MILLISECONDS}; PRAGMA foreign_keys = ON; "
        "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY"
    )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        with reporting_full_disk():
            yield
    except UnicodeDecodeError as error:
        raise DamagedDatabaseError from error
    except (exc.DatabaseError, exc.TimeoutError) as error:
        cause = getattr(error, "orig", error)
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
        if code in FULL_DISK_CODES:
            raise DiskFullError from error
        if str(code).startswith(DAMAGE_CODES):
            raise DamagedDatabaseError from error
        if not isinstance(error, exc.OperationalError | exc.TimeoutError):
            raise
        raise UnavailableError(
            "database_unavailable",
            f"The database is not answering ({code or 'no connection'}). Try again shortly.",
        ) from error

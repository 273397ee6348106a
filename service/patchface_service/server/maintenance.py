"""Work that is done straight on the stored data, with or without a running server."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, exc, insert, select

from patchface.errors import InputError
from patchface_service.galleries.backup import Summary, summary_of, write_backup
from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.galleries.restore import is_unused, restore_backup, unpacked
from patchface_service.guards.keys import Keyring
from patchface_service.schemas.keys import KeyRequest, NewKey
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import Artifacts, open_artifacts, open_scratch
from patchface_service.storage.database import SQLITE_FILE, Database, connect
from patchface_service.storage.home import (
    claiming_home,
    is_damaged,
    open_storage,
    set_database_aside,
)
from patchface_service.storage.migrations import is_behind, migrate
from patchface_service.storage.tables import ApiKeyRow, ErasureRow, Table


@dataclass(frozen=True)
class Restoration:
    restored: Summary
    erased_again: Summary
    warnings: list[str]


def backup(settings: Settings, file: Path) -> Summary:
    with _existing_storage(settings) as (database, artifacts):
        return write_backup(database, artifacts, file)


def create_key(settings: Settings, request: KeyRequest) -> NewKey:
    """Straight in the database, for an admin who has lost their key."""
    with _existing_storage(settings) as (database, _):
        return Keyring(settings, database).create(request)


def restore(
    settings: Settings, file: Path, confirm: Callable[[Summary], None] = lambda current: None
) -> Restoration:
    """`confirm` hears what would be replaced, if anything, and may raise to keep it."""
    with ExitStack() as stack:
        contents = stack.enter_context(unpacked(file, open_scratch(settings)))
        damaged_file = None
        if is_damaged(settings):
            stack.enter_context(claiming_home(settings))
            damaged_file = set_database_aside(settings)
        database = stack.enter_context(closing(connect(settings)))
        migrate(database)
        # Keys come back only on a new installation: elsewhere, one may have been revoked since.
        with database.read() as session:
            current, with_keys = summary_of(session), is_unused(session)
        if current.people:
            confirm(current)
        warnings: list[str] = []
        if damaged_file:
            with_keys, warnings = _salvage(damaged_file, database)
        artifacts = open_artifacts(settings, database)
        summaries = restore_backup(database, artifacts, contents, with_keys=with_keys)
        Cleaner(database, artifacts).clean()
    return Restoration(*summaries, warnings)


def _salvage(damaged_file: Path, database: Database) -> tuple[bool, list[str]]:
    """Keep what outranks a backup. Returns whether the backup's keys are needed, and warnings."""
    warnings = [
        f"The damaged database is now in {damaged_file.parent}. It holds names and faces that "
        "erasure does not reach, so delete that folder once you are done with it."
    ]
    if not _copy_if_readable(damaged_file, database, ErasureRow):
        warnings.append(
            "Its record of erasures is unreadable. Anyone who was deleted since the backup is "
            "back, and must be deleted again."
        )
    if lost_keys := not _copy_if_readable(damaged_file, database, ApiKeyRow):
        warnings.append(
            "Its API keys are unreadable, so the backup's apply. Check `patchface keys list`."
        )
    return lost_keys, warnings


def _copy_if_readable(file: Path, database: Database, table: type[Table]) -> bool:
    engine = create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool)
    try:
        with engine.connect() as connection:
            rows = [dict(row) for row in connection.execute(select(table.__table__)).mappings()]
        if rows:
            with database.write() as session:
                session.execute(insert(table), rows)
    except (exc.StatementError, sqlite3.Error, ValueError):
        return False
    return True


@contextmanager
def _existing_storage(settings: Settings) -> Iterator[tuple[Database, Artifacts]]:
    if not settings.database_url and not (settings.data_folder / SQLITE_FILE).exists():
        raise InputError(
            "no_data",
            f"There is no patchface data in {settings.home}. Name its folder with --home.",
        )
    with closing(connect(settings)) as database:
        # Migrating here would leave nothing that the earlier release can open, running or not.
        if is_behind(database):
            raise InputError(
                "database_not_upgraded",
                "The data is from an earlier release, and has been left as it is. Use that "
                "release's command, or first start this release's service, which upgrades it.",
            )
    database, artifacts = open_storage(settings)
    with closing(database):
        yield database, artifacts

"""Work that is done straight on the stored data, with or without a running server."""

from contextlib import closing
from pathlib import Path

from patchface.errors import InputError
from patchface_service.galleries.backup import Summary, restore_backup, write_backup
from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.guards.keys import Keyring
from patchface_service.schemas.keys import KeyRequest, NewKey
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import open_artifacts
from patchface_service.storage.database import SQLITE_FILE, connect
from patchface_service.storage.migrations import migrate


def backup(settings: Settings, file: Path) -> Summary:
    _check_has_data(settings)
    with closing(connect(settings)) as database:
        migrate(database)
        return write_backup(database, open_artifacts(settings, database), file)


def restore(settings: Settings, file: Path) -> Summary:
    with closing(connect(settings)) as database:
        migrate(database)
        artifacts = open_artifacts(settings, database)
        summary = restore_backup(database, artifacts, file)
        Cleaner(database, artifacts).clean()
        return summary


def create_key(settings: Settings, request: KeyRequest) -> NewKey:
    """Straight in the database, for an admin who has lost their key."""
    _check_has_data(settings)
    with closing(connect(settings)) as database:
        migrate(database)
        return Keyring(settings, database).create(request)


def _check_has_data(settings: Settings) -> None:
    if not settings.database_url and not (settings.data_folder / SQLITE_FILE).exists():
        raise InputError(
            "no_data",
            f"There is no patchface data in {settings.home}. Name its folder with --home.",
        )

"""The schema's history, under Alembic. Every start brings the database up to date."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from patchface.errors import InputError
from patchface_service.storage.database import Database


def is_behind(database: Database) -> bool:
    """Whether an earlier release wrote it, and this one has yet to migrate it."""
    with database.read() as session:
        written = MigrationContext.configure(session.connection()).get_current_revision()
    _, *earlier = ScriptDirectory.from_config(_config()).walk_revisions()
    return written in {script.revision for script in earlier}


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "patchface_service.storage:migrations")
    return config


def migrate(database: Database) -> None:
    """In one transaction, so processes that start together wait for the first."""
    config = _config()
    with database.write() as session:
        config.attributes["connection"] = session.connection()
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise InputError(
                "database_too_new", "The data is from a newer release. Upgrade patchface."
            ) from error

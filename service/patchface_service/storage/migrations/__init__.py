"""The schema's history, under Alembic. Every start brings the database up to date."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from patchface.errors import InputError
from patchface_service.storage.database import Database


def migrate(database: Database) -> None:
    """In one transaction, so processes that start together wait for the first."""
    config = Config()
    config.set_main_option("script_location", "patchface_service.storage:migrations")
    with database.write() as session:
        config.attributes["connection"] = session.connection()
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise InputError(
                "database_too_new", "The data is from a newer release. Upgrade patchface."
            ) from error

import shutil
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from patchface.errors import InputError
from patchface.models.artifact import load_model
from patchface_service.storage.database import SqliteDatabase
from patchface_service.storage.migrations import migrate
from patchface_service.storage.tables import Table
from tests.service.storage.make_format1 import FIXTURE, PEOPLE, TRAININGS, face
from tests.support.service import in_process, ok, ranked


@pytest.fixture
def database(tmp_path):
    with closing(SqliteDatabase(tmp_path / "new.db")) as database:
        migrate(database)
        yield database


def test_the_migrations_build_the_schema_that_the_code_uses(database):
    with database.read() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Table.metadata) == []


def test_a_database_from_a_newer_release_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer release"):
        migrate(database)


@pytest.mark.parametrize("method", TRAININGS)
def test_a_home_of_format_1_still_serves(method, tmp_path, no_weights):
    home = shutil.copytree(FIXTURE, tmp_path / "home")
    with in_process(home, no_weights) as http:
        http.params = {"gallery": method}
        assert [ranked(http, face(person, 9))[0] for person in range(3)] == PEOPLE
        (model,) = ok(http.get("/models"))["models"]
        assert ok(http.get("/jobs"))["jobs"][0]["model"] == model["id"]
    alone = load_model(home / "models" / f"{model['id']}.joblib")
    assert alone.identify([face(1, 9)])[0].candidates[0].subject == PEOPLE[1]

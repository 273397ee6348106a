import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from patchface.errors import InputError
from patchface.models.artifact import load_model
from patchface_service.server import backup, restore
from patchface_service.storage.database import SqliteDatabase
from patchface_service.storage.migrations import migrate
from patchface_service.storage.tables import Table
from tests.service.storage.make_format1 import FIXTURE, PEOPLE, TRAININGS, face
from tests.service.storage.make_format1_photos import FIXTURE as PHOTOS
from tests.service.storage.make_format1_photos import SMALL
from tests.support.jobs import ask, due, run
from tests.support.service import (
    enrol,
    eventually,
    gallery_state,
    in_process,
    ok,
    parts,
    ranked,
    settings_for,
    wait_for_job,
)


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


def test_format_1s_jobs_and_choices_carry_over(tmp_path, no_weights):
    """As the released code could leave them: a job stuck, and an erased model left active."""
    home = shutil.copytree(FIXTURE, tmp_path / "home")
    with closing(sqlite3.connect(home / "data" / "patchface.db")) as database:
        database.executescript(
            """
            UPDATE galleries SET method = 'rejected' WHERE name = 'adaptive-lre';
            INSERT INTO jobs SELECT 'stuck', gallery_id, 'queued', 'erasure', method, params,
                choice, 0, 1, 'gone', revision, 0, NULL, created_at + 1, NULL
                FROM jobs WHERE method = 'mct';
            UPDATE models SET doomed = 1 WHERE method != 'adaptive-lre';
            UPDATE galleries SET samples = 0, people = 0, pinned = 1 WHERE name = 'ensemble';
            """
        )
    with in_process(home, no_weights, auto_train=True) as http:
        http.params = {"gallery": "adaptive-lre"}
        enrol(http, "newcomer", face(5, 0))
        jobs = eventually(lambda: ok(http.get("/jobs"))["jobs"][:-1])
        assert (jobs[0]["method"], jobs[0]["params"]) == ("adaptive-lre", TRAININGS["adaptive-lre"])
        http.params = {"gallery": "mct"}
        assert wait_for_job(http, {"id": "stuck"})["model"] == gallery_state(http)["model"]
        http.params = {"gallery": "ensemble"}
        eventually(lambda: ok(http.get("/models"))["models"] == [])
        assert gallery_state(http)["model"] is None


def test_a_photo_home_of_format_1_names_its_people_before_and_after_retraining(tmp_path, weights):
    def check_answers(model):
        for file, released in json.loads((PHOTOS / "answers.json").read_text()).items():
            sent = parts((PHOTOS / "probes" / file).read_bytes())
            answer = ok(http.post("/identify", files=sent))
            assert (answer["model"], answer["faces"][0]["subject"]) == (model, released["person"])

    home = shutil.copytree(PHOTOS / "home", tmp_path / "home")
    (file,) = home.glob("models/*.joblib")
    with in_process(home, weights, run_jobs=False) as http:
        check_answers(file.stem)
        outdated = load_model(file, http.app.state.service.weights.vision).outdated
        http.app.state.service.live.warm()
        assert (due(http) or {}).get("reason") == ("upgrade" if outdated else None)
        check_answers(run(http, ask(http, "ensemble", **SMALL))["model"])
        assert due(http) is None


def test_a_backup_of_format_1_restores(tmp_path, no_weights):
    with zipfile.ZipFile(tmp_path / "backup", "w") as archive:
        archive.write(FIXTURE / "data" / "patchface.db", "patchface.db")
        for file in FIXTURE.glob("models/*.joblib"):
            archive.write(file, f"models/{file.name}")
    restore(settings_for(tmp_path / "home", no_weights), tmp_path / "backup")
    with in_process(tmp_path / "home", no_weights) as http:
        http.params = {"gallery": "mct"}
        answer = ok(http.post("/identify", files=parts(face(2, 9))))
        assert (FIXTURE / "models" / f"{answer['model']}.joblib").exists()
        assert answer["faces"][0]["candidates"][0]["subject"] == PEOPLE[2]


def test_a_backup_leaves_an_earlier_releases_home_as_it_is(tmp_path, no_weights):
    home = shutil.copytree(FIXTURE, tmp_path / "home")
    with pytest.raises(InputError, match="earlier release"):
        backup(settings_for(home, no_weights), tmp_path / "backup")
    with closing(sqlite3.connect(home / "data" / "patchface.db")) as connection:
        assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]

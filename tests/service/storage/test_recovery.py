"""A home with a damaged or lost database, or a damaged model."""

import shutil
import sqlite3
import uuid
from contextlib import closing

import pytest

from patchface.errors import InputError, PatchfaceError
from patchface.models.artifact import save_model
from patchface.models.training import train as train_offline
from patchface_service.server import backup, restore, serve
from tests.service.storage.make_format1 import FIXTURE
from tests.support.faces import generated_face, generated_gallery
from tests.support.jobs import ask, clean, due, run
from tests.support.service import (
    enrol,
    enrol_crops,
    eventually,
    files_holding,
    gallery_state,
    in_process,
    ok,
    parts,
    ranked,
    refusal,
    settings_for,
)


class Home:
    """Three people and a pinned model, which are also in `backup`."""

    def __init__(self, folder, weights, **settings):
        self.folder, self.backup = folder / "home", folder / "backup"
        self.database, self.models = self.folder / "data" / "patchface.db", self.folder / "models"
        self.settings = settings_for(self.folder, weights, port=0, **settings)
        self.serving = lambda: in_process(self.folder, weights, run_jobs=False, **settings)
        with self.serving() as http:
            enrol_crops(http, generated_gallery(people=3, shots=2))
            self.model = run(http, ask(http, seed=5))["model"]
            ok(http.post(f"/models/{self.model}/activate"))
        backup(self.settings, self.backup)

    def damage_table(self, name):
        with closing(sqlite3.connect(self.database)) as database:
            query = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?"
            page, size = database.execute(query, [name]).fetchone()
        with self.database.open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)


@pytest.fixture
def home(tmp_path, no_weights):
    return Home(tmp_path, no_weights)


@pytest.fixture(params=["folder", "store"])
def any_home(request, tmp_path, no_weights):
    if request.param == "folder":
        return Home(tmp_path, no_weights)
    home = Home(tmp_path, no_weights, artifact_url=(tmp_path / "bucket").as_uri())
    home.models = tmp_path / "bucket"
    return home


@pytest.fixture
def model_file(tmp_path):
    save_model(train_offline({"imported-one": [generated_face(7)]}, "nn"), tmp_path / "offline")
    return tmp_path / "offline"


@pytest.mark.parametrize(
    ("sound", "garbled"),
    [(b'{"seed": 5}', b'{"seed"\0 5}'), (b"crop", b"cr\xff\xff"), (b"epoch VAR", b"epoxy VAR")],
)
def test_damage_that_sqlite_does_not_notice_has_the_same_cure(home, sound, garbled):
    home.database.write_bytes(home.database.read_bytes().replace(sound, garbled))
    with pytest.raises(PatchfaceError, match="patchface restore"):
        serve(home.settings)
    done = restore(home.settings, home.backup)
    assert (done.restored.people, len(done.warnings)) == (3, 1)


@pytest.mark.parametrize("spoil", [lambda old: b"junk" * 999, lambda old: old[: len(old) // 2]])
def test_serve_names_the_cure_for_a_damaged_database_and_restore_is_it(home, spoil):
    home.database.write_bytes(damaged := spoil(home.database.read_bytes()))
    with pytest.raises(PatchfaceError, match="patchface restore"):
        serve(home.settings)
    with pytest.raises(InputError, match="not a patchface backup"):
        restore(home.settings, home.models / f"{home.model}.joblib")
    assert home.database.read_bytes() == damaged

    warnings = " ".join(restore(home.settings, home.backup).warnings)
    (aside,) = home.folder.glob("data/damaged-*/patchface.db")
    assert str(aside.parent) in warnings
    assert "deleted again" in warnings
    with home.serving() as http:
        assert ranked(http, generated_face(1, 9))[0] == "person-1"
        clean(http)
    assert aside.read_bytes() == damaged


def test_erasures_and_keys_that_are_still_readable_outrank_the_backup(home):
    with home.serving() as http:
        ok(http.delete("/subjects/person-1"))
        key = ok(http.post("/keys", json={"name": "new", "scopes": ["admin"]}))["key"]
    home.damage_table("samples")

    done = restore(home.settings, home.backup)
    assert (done.restored.people, done.erased_again.people, len(done.warnings)) == (2, 1, 1)
    with home.serving() as http:
        assert refusal(http.get("/subjects")) == (401, "missing_key")
        http.headers["x-api-key"] = key
        assert sorted(ranked(http, generated_face(1))) == ["person-0", "person-2"]


def test_a_gallery_that_cannot_answer_says_why(home):
    home.damage_table("subjects")
    with home.serving() as http:
        asked = http.post("/identify", files=parts(generated_face(0)))
        assert refusal(asked) == (503, "database_damaged")
        assert "patchface restore" in gallery_state(http)["problem"]["detail"]
        assert 'gallery_problems{code="database_damaged"} 1.0' in http.get("/metrics").text


def test_a_lost_database_never_starts_empty(any_home):
    any_home.database.unlink()
    for _ in range(2):
        with pytest.raises(InputError, match="missing or empty"):
            serve(any_home.settings)
        with pytest.raises(InputError, match="Cannot read"):
            restore(any_home.settings, any_home.folder / "typo")
    assert restore(any_home.settings, any_home.backup).restored.people == 3


def test_models_that_no_database_knows_are_swept_and_a_users_own_are_not(any_home, model_file):
    home = any_home
    with home.serving() as http:
        enrol(http, "latecomer", generated_face(8))
        run(http, ask(http))
        ok(http.put("/galleries/imported"))
        ok(http.post("/models?gallery=imported", content=model_file.read_bytes()))
    released = shutil.copy(next(FIXTURE.glob("models/*.joblib")), home.models)
    own = {
        shutil.copy(model_file, home.models / f"{uuid.uuid4().hex}.joblib"),
        shutil.copy(released, home.models / "my-copy.joblib"),
    }
    shutil.rmtree(home.database.parent)

    restore(home.settings, home.backup)
    assert set(home.models.glob("*.joblib")) == own | {home.models / f"{home.model}.joblib"}
    with home.serving():
        eventually(lambda: not files_holding(home.folder.parent, "latecomer"))


@pytest.mark.parametrize("spoil", [lambda file: file.write_text("junk"), lambda f: f.unlink()])
def test_a_damaged_active_model_is_rebuilt_while_a_draft_answers(home, spoil):
    spoil(home.models / f"{home.model}.joblib")
    with home.serving() as http:
        assert ranked(http, generated_face(1, 9))[0] == "person-1"
        assert gallery_state(http)["problem"]["code"] == "model_damaged"
        assert 'gallery_problems{code="model_damaged"} 1.0' in http.get("/metrics").text

        job = run(http, eventually(lambda: due(http, auto_train=False)))
        assert (job["reason"], job["method"], job["params"]) == ("repair", "nn", {"seed": 5})
        state = gallery_state(http)
        assert (state["model"], state["pinned"], state["problem"]) == (job["model"], True, None)
        assert "gallery_problems{" not in http.get("/metrics").text


def test_a_replica_fetches_its_damaged_copy_again(tmp_path, no_weights):
    home = Home(tmp_path, no_weights, artifact_url=(tmp_path / "bucket").as_uri())
    (home.models / ".cache" / f"{home.model}.joblib").write_text("junk")
    with home.serving() as http:
        assert ok(http.post("/identify", files=parts(generated_face(0))))["model"] == home.model


def test_a_damaged_imported_model_says_why_it_cannot_answer(home, model_file):
    with home.serving() as http:
        ok(http.put("/galleries/imported"))
        model = ok(http.post("/models?gallery=imported", content=model_file.read_bytes()))["id"]
    (home.models / f"{model}.joblib").write_text("junk")
    with home.serving() as http:
        http.params = {"gallery": "imported"}
        problem = eventually(lambda: gallery_state(http)["problem"])
        asked = http.post("/identify", files=parts(generated_face(7)))
        assert refusal(asked) == (503, problem["code"]) == (503, "model_unreadable")

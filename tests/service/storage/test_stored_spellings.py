"""Format 1 told people apart by case, so a stored gallery may hold Ada and ada."""

import hashlib
import shutil
import sqlite3
from contextlib import closing

from tests.service.storage.make_format1 import FIXTURE, PEOPLE, TRAININGS, face
from tests.support.service import in_process, ok, ranked, refusal

NAMES = ["Ada", "ada", "Jean"]


def test_both_people_stay_and_each_answers_to_their_own_spelling(tmp_path, no_weights):
    home = shutil.copytree(FIXTURE, tmp_path / "home")
    with closing(sqlite3.connect(home / "data" / "patchface.db")) as database, database:
        present = "SELECT id, gallery_id, name FROM subjects WHERE name IS NOT NULL"
        for id, gallery, old in database.execute(present).fetchall():
            name = NAMES[PEOPLE.index(old)]
            key = hashlib.sha256(f"{gallery}{name}".encode()).hexdigest()
            database.execute("UPDATE subjects SET name = ?, key = ? WHERE id = ?", (name, key, id))
    with in_process(home, no_weights) as http:
        http.params = {"gallery": next(iter(TRAININGS))}
        assert [ranked(http, face(person, 9))[0] for person in range(3)] == NAMES
        for asked, found in {"Ada": "Ada", "ada": "ada", "jean": "Jean"}.items():
            assert ok(http.get(f"/subjects/{asked}"))["name"] == found
        assert refusal(http.delete("/subjects/ADA")) == (409, "ambiguous_name")
        ok(http.patch("/subjects/ada", json={"name": "Ada", "merge": True}))
        assert ok(http.get("/subjects/ADA"))["name"] == "Ada"

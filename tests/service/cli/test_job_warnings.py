import sqlite3
from contextlib import closing


def test_train_prints_the_jobs_warnings(patchface, enrolled, server):
    sample = enrolled.samples()[0].id
    with closing(sqlite3.connect(server.home / "data" / "patchface.db")) as database, database:
        database.execute("UPDATE samples SET data = x'00' WHERE id = ?", [sample])
    result = patchface("train", "--method", "nn")
    assert f"sample {sample} is damaged" in result.err
    assert "11 samples" in result.out

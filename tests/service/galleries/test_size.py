"""What a request or a chore asks of the database does not grow with the people."""

import uuid
from collections import Counter

import numpy as np
from sqlalchemy import event, insert

from patchface.ensemble.views import views_of
from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.galleries.lookup import find_gallery
from patchface_service.galleries.signatures import networks_of
from patchface_service.jobs.schedule import schedule
from patchface_service.server import startup
from patchface_service.storage.tables import ErasureRow, SampleRow, SignatureRow, SubjectRow
from tests.support.faces import generated_face
from tests.support.jobs import ask, run
from tests.support.photos import orl_photo
from tests.support.service import enrol, identify, in_process, ok

CROWD = 3000


def add_rows(service):
    """People of long ago, each with a doubted photo. No model reads them, so they need no face."""
    vision, ids = service.weights.vision, [uuid.uuid4().hex for _ in range(CROWD)]
    (views,) = views_of([np.zeros((112, 112, 3), np.uint8)], vision)
    with service.database.write() as session:
        shared = {"gallery_id": find_gallery(session, "default").id}
        sample = shared | {"revision": 0, "sha256": "", "data": b"", "doubtful": True}
        signature = {"networks": networks_of(vision), "place": 0, "grade": "hard", "views": views}
        for table, rows in {
            SubjectRow: [shared | {"id": id, "name": id, "key": id, "loose_key": id} for id in ids],
            SampleRow: [sample | {"id": id, "subject_id": id, "key": id} for id in ids],
            SignatureRow: [signature | {"id": id} for id in ids],
            ErasureRow: [shared | {"id": f"{id}0", "done": True} for id in ids],
        }.items():
            session.execute(insert(table), rows)


def steps_of(http, orl, person):
    """SQLite's own count of its instructions, for each piece of work."""
    service, name, steps, now = http.app.state.service, f"s{person}", Counter(), [""]
    cleaner, engine = Cleaner(service.database, service.artifacts), service.database.engine

    def count(connection, *_):
        connection.set_progress_handler(lambda: steps.update(now), 1)

    event.listen(engine, "checkout", count)
    for now[0], work in {
        "enrol": lambda: enrol(http, name, orl_photo(orl, person)),
        "add a photo": lambda: enrol(http, name, orl_photo(orl, person, shot=3), force=True),
        "identify": lambda: identify(http, orl_photo(orl, person)),
        "look up": lambda: ok(http.get(f"/subjects/{name}")),
        "their samples": lambda: ok(http.get("/samples", params={"subject": name})),
        "a page of samples": lambda: ok(http.get("/samples?limit=2")),
        "rename": lambda: ok(http.patch(f"/subjects/{name}", json={"name": name.upper()})),
        "delete": lambda: ok(http.delete(f"/subjects/{name}")),
        "clean": lambda: (cleaner.clean(), cleaner.clean()),
        "schedule": lambda: schedule(service.database, service.settings, service.weights.vision),
        "keep up": lambda: (service.live.poll(), service.live.warm(), service.live.sign()),
        "galleries": lambda: ok(http.get("/galleries")),
        "metrics": lambda: http.get("/metrics"),
    }.items():
        work()
    event.remove(engine, "checkout", count)
    return steps


def test_no_request_or_chore_reads_everybody(tmp_path, weights, orl, monkeypatch):
    monkeypatch.setattr(startup, "_chores", lambda *_: [])
    with in_process(tmp_path, weights) as http:
        enrol(http, "ada", orl_photo(orl, 1), orl_photo(orl, 1, shot=3))
        run(http, ask(http, "ensemble", face_size=48, dimensions=16))
        few = steps_of(http, orl, 5)
        add_rows(http.app.state.service)
        many = steps_of(http, orl, 7)
    assert len(few) == 13
    assert {work: steps for work, steps in many.items() if steps > few[work] + CROWD / 3} == {}


def test_only_the_small_galleries_in_use_stay_in_memory(tmp_path, no_weights, monkeypatch):
    def in_memory():
        live.warm()
        return {name for name, slot in live._slots.items() if slot.served and slot.served.model}

    monkeypatch.setattr(startup, "_chores", lambda *_: [])
    monkeypatch.setattr("patchface_service.galleries.live.MOST_SMALL_KEPT", 2)
    with in_process(tmp_path, no_weights) as http:
        live, models = http.app.state.service.live, {}
        for person, name in enumerate("abcd"):
            http.params = {"gallery": name}
            ok(http.put(f"/galleries/{name}", json={"input": "crop"}))
            enrol(http, f"only-in-{name}", generated_face(person))
            models[name] = run(http, ask(http))["model"]
        for asked in ("abcd", "ca"):
            for name in asked:
                face = identify(http, generated_face(0), gallery=name)
                assert face["candidates"][0]["subject"] == f"only-in-{name}"
            assert in_memory() == set(asked[-2:])

    monkeypatch.setattr("patchface_service.galleries.live.MOST_SMALL_KEPT", 0)
    (tmp_path / "models" / f"{models['d']}.joblib").write_bytes(b"junk")
    with in_process(tmp_path, no_weights) as http:
        live = http.app.state.service.live
        assert (in_memory(), live.problems().keys()) == ({"d"}, {"d"})

"""A photo's vectors are made when it is enrolled, and never again."""

import pytest
from sqlalchemy import select

from patchface.vision.embedder import Embedder
from patchface_service.galleries.samples import changed_since
from patchface_service.galleries.signatures import unsigned
from patchface_service.server import backup, restore
from patchface_service.storage.tables import SignatureRow
from tests.support.jobs import ask, run
from tests.support.photos import orl_photo
from tests.support.service import enrol, in_process, ok, settings_for

SMALL = {"face_size": 48, "dimensions": 16}


@pytest.fixture
def embedded(monkeypatch):
    faces, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda *given: faces.extend(given[1]) or embed(*given))
    return faces


def test_no_draft_training_start_or_restore_embeds_again(tmp_path, weights, orl, embedded):
    with in_process(tmp_path / "home", weights, run_jobs=False) as http:
        enrol(http, "ada", *(orl_photo(orl, 1, shot=shot) for shot in (1, 3, 7)), force=True)
        enrol(http, "bo", orl_photo(orl, 5))
        enrol(http, "ada", *(orl_photo(orl, 1, shot=shot) for shot in (2, 4, 5)), force=True)
        assert len(embedded) == 4 * 4 + 2 + 4  # Only a person's first four are spoilt.
        embedded.clear()
        assert len(http.app.state.service.live.current("default").model.subjects) == 2
        assert run(http, ask(http, "ensemble", **SMALL))["status"] == "succeeded"
    backup(settings_for(tmp_path / "home", weights), tmp_path / "backup")
    restore(settings_for(tmp_path / "other", weights), tmp_path / "backup")
    with in_process(tmp_path / "other", weights, run_jobs=False) as http:
        assert run(http, ask(http, "ensemble", **SMALL))["status"] == "succeeded"
    assert embedded == []


def test_what_a_deletion_outdates_is_made_once_more(tmp_path, weights, orl, embedded):
    with in_process(tmp_path, weights, run_jobs=False) as http:
        service, photos = http.app.state.service, (orl_photo(orl, 1, shot=n) for n in (1, 3))
        first, second = enrol(http, "ada", *photos, force=True)["samples"]
        ok(http.delete(f"/samples/{first['id']}"))
        run(http, ask(http, "ensemble", **SMALL))
        with service.live.reading("default") as (session, gallery):
            assert unsigned(session, service.weights.vision, changed_since(gallery, 0)) == []
            assert session.scalars(select(SignatureRow.id)).all() == [second["id"]]
        service.live.current("default", newest_model=True)
        embedded.clear()
        run(http, ask(http, "ensemble", **SMALL))
    assert embedded == []

import stat

import pytest

from patchface.errors import InputError
from patchface_service.galleries.backup import Summary
from patchface_service.server import backup, restore
from tests.support.faces import generated_face
from tests.support.service import (
    enrol,
    eventually,
    files_holding,
    gallery_state,
    in_process,
    ok,
    parts,
    ranked,
    settings_for,
    train,
    wait_for_erasure,
)


def test_a_backup_answers_alike_in_a_new_home(crops, home, no_weights, tmp_path):
    train(crops, "nn")
    enrol(crops, "late", generated_face(8))
    saved = backup(settings_for(home, no_weights), tmp_path / "backup")
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600
    assert (
        restore(settings_for(tmp_path / "new", no_weights), tmp_path / "backup").restored == saved
    )
    with in_process(tmp_path / "new", no_weights) as http:
        http.params = crops.params
        for route, sent in [
            ("POST /identify", parts(generated_face(8, 1))),
            ("GET /samples", None),
        ]:
            here, there = (client.request(*route.split(), files=sent) for client in (crops, http))
            assert ok(here) == ok(there)


def test_restoring_over_a_live_service_replays_later_erasures(crops, home, no_weights, tmp_path):
    settings = settings_for(home, no_weights)
    enrol(crops, "erased-later", generated_face(8))
    enrol(crops, "merged-then-erased", generated_face(9))
    ok(crops.put("/galleries/short-lived"))
    train(crops, "nn")
    backup(settings, tmp_path / "backup")

    enrol(crops, "enrolled-later", generated_face(10))
    enrol(crops, "host", generated_face(11))
    ok(crops.patch("/subjects/merged-then-erased", json={"name": "host", "merge": True}))
    sample = ok(crops.get("/samples"))["samples"][0]
    for path in ["subjects/erased-later", "subjects/host", f"samples/{sample['id']}"]:
        ok(crops.delete(f"/{path}"))
    ok(crops.delete("/galleries/short-lived"))
    wait_for_erasure(crops)
    assert "enrolled-later" in ranked(crops, generated_face(8))

    erased_again = restore(settings, tmp_path / "backup").erased_again
    assert erased_again == Summary(galleries=1, people=2, samples=3, models=1)
    assert (gallery_state(crops)["people"], gallery_state(crops)["samples"]) == (4, 11)
    assert sorted(ranked(crops, generated_face(8))) == [f"person-{n}" for n in range(4)]
    assert crops.get("/galleries/short-lived").status_code == 404
    gone = ["erased-later", "merged-then-erased", "enrolled-later"]
    wait_for_erasure(crops)
    eventually(lambda: not files_holding(home, *gone))
    assert sample["id"] not in crops.get("/samples").text


def test_a_damaged_backup_changes_nothing(crops, home, no_weights, tmp_path):
    settings, file = settings_for(home, no_weights), tmp_path / "backup"
    backup(settings, file)
    enrol(crops, "late", generated_face(8))
    content = file.read_bytes()
    flipped = content[:-5000] + bytes([content[-5000] ^ 1]) + content[-4999:]
    for damaged in (content[: len(content) // 2], flipped, b""):
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            restore(settings, file)
    assert gallery_state(crops)["people"] == 5


def test_a_wrong_home_is_not_backed_up_as_if_empty(no_weights, tmp_path):
    with pytest.raises(InputError, match="no patchface data"):
        backup(settings_for(tmp_path / "typo", no_weights), tmp_path / "backup")

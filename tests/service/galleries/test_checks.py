"""The checks at sign-up, through the API."""

import shutil
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from sqlalchemy import select

from patchface.checks import identity
from patchface.vision.sface import SFace
from patchface_service.galleries import enrolment
from patchface_service.storage.tables import SignatureRow
from tests.service.storage.make_format1_photos import FIXTURE as PHOTOS
from tests.support.drawn import drawn_photo
from tests.support.photos import orl_photo
from tests.support.service import (
    enrol,
    eventually,
    files_holding,
    gallery_state,
    identify,
    in_process,
    ok,
    parts,
    refusal,
    wait_for_erasure,
)


@pytest.fixture(scope="module")
def admin(home, weights):
    with in_process(home, weights) as http:
        http.headers.update(key_for(http, "admin")[1])
        yield http


@pytest.fixture
def photo(orl):
    return partial(orl_photo, orl)


@pytest.fixture
def http(admin, photo):
    """ada is ORL's first person, and bo its fifth."""
    admin.params = {"gallery": uuid.uuid4().hex}
    ok(admin.put(f"/galleries/{admin.params['gallery']}", json={"input": "photo"}))
    for name, person in {"ada": 1, "bo": 5}.items():
        ok(attempt(admin, name, photo(person), photo(person, shot=3)))
    return admin


def key_for(http, *scopes):
    key = ok(http.post("/keys", json={"name": "test", "scopes": scopes}))
    return key["id"], {"Authorization": f"Bearer {key['key']}"}


def attempt(http, subject, *images, headers=None, **options):
    form = {"subject": subject} | options
    return http.post("/enroll", data=form, files=parts(*images), headers=headers)


def warnings_of(response):
    return [each["code"] for each in ok(response)["warnings"]]


def test_a_smear_is_refused_and_if_forced_speaks_for_nobody(http, photo):
    assert refusal(attempt(http, "cy", photo(10, blur=8))) == (422, "poor_quality")
    assert warnings_of(attempt(http, "cy", photo(10, blur=8), force=True)) == ["poor_quality"]
    assert not ok(attempt(http, "cy", photo(10, blur=8)))["samples"][0]["created"]
    stranger = ok(http.post("/identify", files=parts(photo(7, blur=8))))["faces"][0]
    assert stranger["subject"] is None
    assert warnings_of(attempt(http, "cy", photo(10, shot=2))) == []


@pytest.mark.parametrize(("scopes", "told"), [(["enroll"], False), (["enroll", "identify"], True)])
def test_a_second_sign_up_names_the_member_only_to_who_may_identify(http, photo, scopes, told):
    _, headers = key_for(http, *scopes)
    refused = attempt(http, "twin", photo(1, shot=7), headers=headers)
    assert refusal(refused) == (409, "already_enrolled")
    assert ("ada" in refused.text) == told == (refused.json().get("subject") == "ada")
    forced = attempt(http, "twin", photo(1, shot=7), headers=headers, force=True)
    assert warnings_of(forced) == ["already_enrolled"]
    assert "already enrolled." in forced.json()["warnings"][0]["detail"]
    assert warnings_of(attempt(http, "twin", photo(1, shot=8), headers=headers)) == []


def test_only_an_admin_may_force_another_face_under_a_members_name(http, photo):
    key_id, headers = key_for(http, "enroll")
    for force in (False, True):
        refused = attempt(http, "ada", photo(10), headers=headers, force=force)
        assert refusal(refused) == (409, "different_person")
    members = attempt(http, "ada", photo(5, shot=2), headers=headers, force=True)
    assert refusal(members) == (409, "different_person")
    assert warnings_of(attempt(http, "ada", photo(10), force=True)) == ["different_person"]
    (own,) = ok(attempt(http, "bo", photo(5, shot=4), headers=headers))["samples"]
    assert ok(http.get(f"/samples/{own['id']}"))["added_by"] == own["added_by"] == key_id


def test_the_odd_one_among_a_new_persons_photos_is_blamed_even_if_it_comes_first(http, photo):
    refused = attempt(http, "cy", photo(7), photo(10), photo(10, shot=2), photo(10, blur=8))
    assert refusal(refused) == (409, "different_person")
    faults = [(each["index"], each["code"]) for each in refused.json()["refused"]]
    assert faults == [(0, "different_person"), (3, "poor_quality")]
    assert gallery_state(http)["people"] == 2


def test_of_two_sign_ups_that_race_one_is_refused(http, photo, monkeypatch):
    both_ready, store = threading.Barrier(2, timeout=60), enrolment.store
    monkeypatch.setattr(enrolment, "store", lambda *given: (both_ready.wait(), store(*given))[1])
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda shot: attempt(http, f"cy{shot}", photo(10, shot=shot)), (1, 2))
        assert {each.json().get("code") for each in answers} == {None, "already_enrolled"}


def test_a_doubtful_photo_is_a_suspect_until_it_is_confirmed(http, photo, monkeypatch):
    with monkeypatch.context() as stricter:
        stricter.setattr(identity, "DOUBTFUL_BELOW", (20, 20))
        answer = attempt(http, "ada", photo(1, shot=7))
    assert warnings_of(answer) == ["doubtful_person"]
    id = answer.json()["samples"][0]["id"]
    ok(http.post("/train", params={**http.params, "wait": True}))

    def listed():
        doubtful = ok(http.get("/samples", params={**http.params, "doubtful": True}))
        assert doubtful["total"] == len(doubtful["samples"])
        suspects = ok(http.get("/models"))["models"][0]["report"]["suspects"]
        return [each["id"] for each in doubtful["samples"]], [each["sample"] for each in suspects]

    assert listed() == ([id], [id])
    assert not ok(http.patch(f"/samples/{id}", json={"subject": "ada"}))["doubtful"]
    assert listed() == ([], [])


def test_of_several_faces_the_persons_own_is_taken_or_the_answer_says_otherwise(http, photo):
    def side(response, index=0):
        return "right" if ok(response)["samples"][index]["box"]["x"] > 200 else "left"

    for scale in ([2, 1.2], 1.5):
        selfie = attempt(http, "bo", photo(10, 5, shot=2, scale=scale))
        assert (side(selfie), warnings_of(selfie)) == ("right", [])
    unknown = attempt(http, "cy", photo(10, 7, scale=[2, 1.2]), dry_run=True)
    assert (side(unknown), warnings_of(unknown)) == ("left", ["other_faces"])
    with_a_portrait = attempt(http, "cy", photo(10, 7, scale=[2, 1.2]), photo(7, shot=2))
    assert (side(with_a_portrait), warnings_of(with_a_portrait)) == ("right", [])


def test_a_dry_run_answers_alike_and_stores_nothing(http, home, photo):
    before, images = gallery_state(http), (photo(10), photo(10), photo(10, shot=2, scale=0.3))
    tried = attempt(http, "only-tried", *images, dry_run=True)
    assert refusal(attempt(http, "cy", photo(1, shot=7), dry_run=True)) == (409, "already_enrolled")
    assert refusal(attempt(http, "cy", photo(1), dry_run=True)) == (409, "duplicate_image")
    assert (gallery_state(http), files_holding(home, "only-tried")) == (before, [])

    real = attempt(http, "only-tried", *images)
    assert tried.status_code == real.status_code == 201
    answers = tried.json(), real.json()
    for answer in answers:
        answer["samples"] = [each | {"id": 0, "created_at": 0} for each in answer["samples"]]
    assert answers[0] == answers[1] | {"dry_run": True}
    assert [each["created"] for each in answers[0]["samples"]] == [True, False, True]


def test_a_moved_photo_counts_for_its_new_person_at_once(http, photo):
    (wrong,) = ok(attempt(http, "ada", photo(10), force=True))["samples"]
    assert ok(http.patch(f"/samples/{wrong['id']}", json={"subject": "cy"}))["subject"] == "cy"
    counts = {each["name"]: each["samples"] for each in ok(http.get("/subjects"))["subjects"]}
    assert counts == {"ada": 2, "bo": 2, "cy": 1}
    assert identify(http, photo(10, shot=2), **http.params)["subject"] == "cy"
    assert attempt(http, "di", photo(10, shot=2)).json()["subject"] == "cy"
    ok(http.patch(f"/samples/{wrong['id']}", json={"subject": "BO"}))
    assert (gallery_state(http)["people"], gallery_state(http)["samples"]) == (2, 5)
    absent = http.patch("/samples/absent", json={"subject": "bo"})
    assert refusal(absent) == (404, "unknown_sample")


def test_erasure_reaches_a_model_that_knew_the_person_by_a_photo_since_moved(http, home, photo):
    name = uuid.uuid4().hex
    (first,) = ok(attempt(http, name, photo(10)))["samples"]
    ok(http.post("/train", params={**http.params, "wait": True}))
    ok(attempt(http, name, photo(10, shot=2)))
    ok(http.patch(f"/samples/{first['id']}", json={"subject": "cy"}))
    assert files_holding(home, name)
    ok(http.delete(f"/subjects/{name}"))
    wait_for_erasure(http)
    eventually(lambda: not files_holding(home, name))


def test_an_erased_person_leaves_no_signature_and_may_sign_up_again(http, home, photo):
    (sample,) = ok(attempt(http, "cy", photo(12)))["samples"]
    with http.app.state.service.database.read() as session:
        vector = session.scalar(select(SignatureRow.views).filter_by(id=sample["id"]))
    pieces = vector[32:48], vector[-16:]
    assert files_holding(home, *pieces)
    ok(http.delete("/subjects/cy"))
    wait_for_erasure(http)
    assert files_holding(home, *pieces) == []
    assert warnings_of(attempt(http, "di", photo(12, shot=2))) == []


def test_a_photo_is_embedded_once_for_the_checks_and_the_model(http, photo, monkeypatch):
    live, gallery, seen, embed = (
        http.app.state.service.live,
        http.params["gallery"],
        [],
        SFace.__call__,
    )
    ok(http.post("/train", params={"gallery": gallery, "wait": True}))
    live.current(gallery, newest_model=True)
    monkeypatch.setattr(SFace, "__call__", lambda *given: seen.extend(given[1]) or embed(*given))
    ok(attempt(http, "cy", photo(14), photo(14, shot=2)))
    assert len(live.current(gallery).model.subjects) == 3
    assert len({face.tobytes() for face in seen}) == len(seen) >= 2


def test_people_of_format_1_are_checked_against(tmp_path, weights):
    with in_process(
        shutil.copytree(PHOTOS / "home", tmp_path / "home"), weights, run_jobs=False
    ) as http:
        refused = attempt(http, "newcomer", drawn_photo(1, 7))
        assert (refusal(refused), refused.json()["subject"]) == (
            (409, "already_enrolled"),
            "person-1",
        )
        old = ok(http.get("/samples"))["samples"][0]
        assert (old["added_by"], old["doubtful"]) == (None, False)


def test_without_weights_only_a_smear_is_refused_and_the_checks_begin_with_them(
    tmp_path, no_weights, weights, photo
):
    with in_process(tmp_path, no_weights, run_jobs=False) as http:
        assert refusal(attempt(http, "ada", photo(1, blur=8))) == (422, "poor_quality")
        enrol(http, "ada", photo(1), photo(1, shot=3))
        assert "notice" in ok(attempt(http, "bo", photo(1, shot=7), dry_run=True))
    with in_process(tmp_path, weights, run_jobs=False) as http:
        assert refusal(attempt(http, "bo", photo(1, shot=7))) == (409, "already_enrolled")

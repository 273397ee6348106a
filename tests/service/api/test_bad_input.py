import pytest

from tests.support.faces import encoded, generated_face, generated_gallery
from tests.support.service import enrol_crops, in_process, ok, parts, refusal

FACE, TAKEN = encoded(generated_face(9)), encoded(generated_face(0))
ADA = {"subject": "ada"}
LIMITS = {"max_images": 3, "max_pixels": 10_000, "max_name_length": 20, "max_top_k": 10}
BROKEN_FORM = {"content": b"junk", "headers": {"content-type": "multipart/form-data; boundary=x"}}


@pytest.fixture(scope="module")
def http(home, no_weights):
    with in_process(home, no_weights, max_model_bytes=100, **LIMITS) as client:
        enrol_crops(client, generated_gallery(people=2, shots=2))
        ok(client.put("/galleries/empty", json={"input": "crop"}))
        ok(client.put("/galleries/vectors", json={"input": "vector"}))
        yield client


# fmt: off
CASES = [
    ("POST /identify", {}, 422, "no_image"),
    ("POST /identify", {"files": parts(b"")}, 422, None),
    ("POST /identify", {"files": parts(b"text")}, 422, "invalid_image"),
    ("POST /identify", {"files": parts(FACE[:900])}, 422, None),
    ("POST /identify", {"files": parts(FACE, FACE)}, 422, "several_images"),
    ("POST /identify", {"files": {"photo": FACE}}, 422, "no_image"),
    ("POST /identify", {"content": b"text"}, 422, "invalid_image"),
    ("POST /identify", {"content": b'{"image": '}, 422, "invalid_request"),
    ("POST /identify", {"content": b"a=1&" * 2000}, 413, "too_many_values"),
    ("POST /identify?treshold=0.99", {"files": parts(FACE)}, 422, "invalid_request"),
    ("POST /identify?top_k=1&top_k=2", {"files": parts(FACE)}, 422, "invalid_request"),
    ("POST /identify?top_k=1", {"data": {"top_k": 2}, "files": parts(FACE)}, 422,
     "invalid_request"),
    ("POST /enroll", {"data": {"subject": ["a", "b"]}, "files": parts(FACE)}, 422,
     "invalid_request"),
    ("POST /enroll?gallery=vectors", {"content": b'{"subject":"a","subject":"b","vector":[1]}'},
     422, "invalid_request"),
    ("POST /enroll?gallery=vectors", {"json": {"subject": 1.5, "vector": [1]}}, 422,
     "invalid_request"),
    ("POST /enroll?subject=Ren%E9", {"files": parts(FACE)}, 422, "invalid_request"),
    ("POST /enroll", {"data": {"subject": b"Ren\xe9"}, "files": parts(FACE)}, 422,
     "invalid_request"),
    ("DELETE /subjects/Ren%E9", {}, 422, "invalid_request"),
    ("DELETE /subjects/person-0?galery=empty", {}, 422, "invalid_request"),
    ("DELETE /subjects/person-0?gallery=empty&gallery=default", {}, 422, "invalid_request"),
    ("POST /train?method=lre", {}, 422, "invalid_request"),
    ("POST /identify", BROKEN_FORM, 422, "invalid_multipart"),
    ("POST /identify", {"json": {"image": "faces/ada.png"}}, 422, "invalid_base64"),
    ("POST /identify", {"json": {"image": "AAAA", "treshold": 1}}, 422, "invalid_request"),
    ("POST /identify", {"json": {"vector": [1]}}, 422, "wrong_input"),
    ("POST /identify", {"files": parts(generated_face(0, size=(200, 200)))}, 413, None),
    ("POST /identify?top_k=0", {"files": parts(FACE)}, 422, "invalid_request"),
    ("POST /identify?top_k=11", {"files": parts(FACE)}, 422, "top_k_too_large"),
    ("POST /identify?threshold=nan", {"files": parts(FACE)}, 422, "invalid_request"),
    ("POST /identify?gallery=other", {"files": parts(FACE)}, 404, "unknown_gallery"),
    ("POST /identify?gallery=empty", {"files": parts(FACE)}, 409, "nothing_enrolled"),
    ("POST /enroll", {"files": parts(FACE)}, 422, "invalid_name"),
    ("POST /enroll?subject=%20", {"files": parts(FACE)}, 422, "invalid_name"),
    ("POST /enroll?subject=a%00b", {"files": parts(FACE)}, 422, "invalid_name"),
    ("POST /enroll?subject=" + "a" * 21, {"files": parts(FACE)}, 422, "name_too_long"),
    ("POST /enroll", {"data": ADA, "files": parts(FACE, b"text")}, 422, "invalid_image"),
    ("POST /enroll", {"data": ADA, "files": parts(*[FACE] * 4)}, 413, "too_many_images"),
    ("POST /enroll", {"data": ADA, "files": parts(FACE, TAKEN)}, 409, "duplicate_image"),
    ("POST /enroll?face=left", {"data": ADA, "files": parts(FACE)}, 422, "invalid_request"),
    ("POST /enroll?gallery=vectors", {"json": ADA | {"vectors": [[1], [1, 2]]}}, 422,
     "wrong_vector_length"),
    ("POST /train", {"json": {"method": "magic"}}, 422, "unknown_method"),
    ("POST /train", {"json": {"params": {"sead": 1}}}, 422, "invalid_params"),
    ("POST /train", {"data": {"method": "lre"}}, 422, "invalid_request"),
    ("POST /train?gallery=empty", {}, 409, "nothing_enrolled"),
    ("PUT /galleries/default", {"json": {"input": "photo"}}, 409, "gallery_not_empty"),
    ("PUT /galleries/a%20b", {}, 422, "invalid_request"),
    ("PATCH /subjects/person-0", {"json": {"name": "person-1"}}, 409, "subject_exists"),
    ("DELETE /subjects/", {}, 404, "unknown_subject"),
    ("DELETE /subjects/person-0?gallery=empty", {}, 404, "unknown_subject"),
    ("DELETE /samples/%00", {}, 404, "unknown_sample"),
    ("GET /jobs/7", {}, 404, "unknown_job"),
    ("POST /models/7/activate", {}, 404, "unknown_model"),
    ("POST /models?gallery=empty", {"content": b"junk"}, 422, "model_unreadable"),
    ("POST /models?gallery=empty", {"content": bytes(101)}, 413, "body_too_large"),
    ("GET /nowhere", {}, 404, "not_found"),
    ("GET /identify", {}, 405, "method_not_allowed"),
]
# fmt: on


@pytest.mark.parametrize(("route", "sent", "status", "code"), CASES)
def test_bad_input_is_refused_and_changes_nothing(http, route, sent, status, code):
    before = [ok(http.get(path)) for path in ("/galleries", "/samples", "/jobs")]
    response = http.request(*route.split(), **sent)
    assert refusal(response) == (status, code or response.json()["code"])
    assert [ok(http.get(path)) for path in ("/galleries", "/samples", "/jobs")] == before


def test_a_refused_enrolment_names_the_file(http):
    files = [("image", ("good.png", FACE)), ("image", ("bad.png", b"text"))]
    problem = http.post("/enroll", data=ADA, files=files).json()
    assert (problem["file"], problem["index"]) == ("bad.png", 1)
    assert problem["detail"].startswith("bad.png: ")

import base64
import io

import numpy as np
import pytest
from PIL import Image

from patchface.models.artifact import load_model
from patchface_service.schemas.faces import BatchIdentification, Identification
from tests.support.faces import encoded, generated_face
from tests.support.service import enrol, identify, ok, parts, refusal, train

PROBE = generated_face(1, 9)


def test_an_enrolment_counts_at_once_with_and_without_a_trained_model(crops):
    answer = ok(crops.post("/identify", files=parts(PROBE)))
    assert (answer["model"], answer["faces"][0]["subject"]) == ("draft", "person-1")

    job = train(crops)
    enrol(crops, "newcomer", generated_face(7, 0), generated_face(7, 1))
    answer = ok(crops.post("/identify", files=parts(generated_face(7, 9))))
    assert (answer["model"], answer["faces"][0]["subject"]) == (job["model"], "newcomer")
    assert identify(crops, generated_face(30))["subject"] is None


def test_the_answer_fits_its_schema_and_equals_the_artifacts_own(crops, tmp_path):
    job = train(crops)
    (tmp_path / "model").write_bytes(crops.get(f"/models/{job['model']}/file").content)
    covered = PROBE.copy()
    covered[40:] = 0
    expected = load_model(tmp_path / "model").identify([covered])[0]

    response = crops.post("/identify", files=parts(covered))
    assert Identification.model_validate_json(response.content).model_dump() == response.json()
    face = response.json()["faces"][0]
    assert face["box"] == {"x": 0, "y": 0, "width": 56, "height": 64}
    assert [each["subject"] for each in face["candidates"]] == [
        each.subject for each in expected.candidates
    ]
    assert face["confidence"] == pytest.approx(expected.confidence, abs=1e-4)
    patches = expected.patches
    assert len(face["patches"]) > 10
    np.testing.assert_allclose(
        [list(patch.values()) for patch in face["patches"]],
        np.column_stack([patches.boxes, patches.alpha, patches.gfc, patches.weight]),
        atol=1e-5,
    )


def test_every_way_of_sending_an_image_gives_the_same_answer(crops):
    file = encoded(PROBE)
    text = base64.b64encode(file).decode()
    spellings = [
        text,
        f"data:image/png;base64,{text}",
        base64.encodebytes(file).decode(),
        base64.urlsafe_b64encode(file).decode().rstrip("="),
    ]
    responses = [crops.post("/identify", json={"image": spelling}) for spelling in spellings]
    responses += [
        crops.post("/identify", content=f'{{"image": "{text}"}}'),
        crops.post("/identify", files={"image": (None, text)}),
        crops.post("/identify", files={"image": ("notes.txt", file, "text/plain")}),
    ]
    assert [ok(response)["faces"][0] for response in responses] == [identify(crops, PROBE)] * 7


def test_options_work_in_the_query_and_in_the_body(crops):
    options = {"top_k": 2, "patches": False, "threshold": 0}
    stranger = generated_face(30)
    face = identify(crops, stranger, **options)
    assert (len(face["candidates"]), face["patches"]) == (2, [])
    assert face["subject"] == face["candidates"][0]["subject"]
    assert ok(crops.post("/identify", data=options, files=parts(stranger)))["faces"] == [face]


def test_a_batch_equals_single_calls_and_one_bad_image_spoils_no_other(crops):
    probes = [generated_face(number % 4, 9 + number) for number in range(70)]
    response = crops.post("/identify/batch", files=parts(*probes[:3], b"junk", *probes[3:]))
    results = BatchIdentification.model_validate(ok(response)).results
    assert results.pop(3).error.code == "invalid_image"
    assert [result.faces[0].candidates[0].subject for result in results] == [
        f"person-{number % 4}" for number in range(70)
    ]
    single = identify(crops, probes[-1])
    assert results[-1].faces[0].confidence == pytest.approx(single["confidence"], abs=1e-3)


def test_verify_accepts_only_the_claimed_person(crops):
    def verify(subject):
        return crops.post("/verify", data={"subject": subject}, files=parts(PROBE))

    assert ok(verify("person-1"))["verified"] is True
    assert ok(verify("person-2"))["verified"] is False
    assert refusal(verify("nobody")) == (404, "unknown_subject")
    assert refusal(crops.post("/verify", files=parts(PROBE))) == (422, "invalid_name")


def test_explain_draws_on_the_image(crops):
    response = crops.post("/explain", files=parts(PROBE))
    picture = Image.open(io.BytesIO(response.content))
    assert (response.headers["content-type"], picture.format) == ("image/png", "PNG")
    assert np.ptp(np.asarray(picture.convert("RGB")), axis=2).any()


def test_a_vector_gallery_enrols_trains_and_identifies(new_gallery):
    http, random = new_gallery("vector"), np.random.default_rng(0)
    centres = random.normal(size=(3, 24))
    for name, centre in zip("abc", centres, strict=True):
        vectors = (centre + random.normal(0, 0.1, (4, 24))).tolist()
        ok(http.post("/enroll", json={"subject": name, "vectors": vectors}))

    def best():
        results = ok(http.post("/identify/batch", json={"vectors": centres.tolist()}))["results"]
        return [result["faces"][0]["candidates"][0]["subject"] for result in results]

    assert best() == ["a", "b", "c"]
    assert train(http)["method"] == "mct"
    assert best() == ["a", "b", "c"]
    for body, code in [
        ('{"vector": [1, 2]}', "wrong_vector_length"),
        (f'{{"vector": {[0] * 24}}}', "zero_vector"),
        (f'{{"vector": [NaN{", 1" * 23}]}}', "invalid_vector"),
        ('{"image": "AAAA"}', "wrong_input"),
    ]:
        assert refusal(http.post("/identify", content=body)) == (422, code)

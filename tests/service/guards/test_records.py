import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from patchface_service.telemetry.logs import JsonFormatter, TextFormatter
from tests.support.faces import encoded, generated_face
from tests.support.service import ServerProcess, enrol, ok, parts

NAME, GALLERY = "Hypatia", "clinic"


def figures(text):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


@pytest.fixture(scope="module")
def used(home, no_weights):
    """A stopped server that was given a name in every place it can go, and its last metrics."""
    with ServerProcess(home, no_weights, require_keys=True, run_jobs=False) as server:
        http, face = server.http, generated_face(0)
        http.headers["Authorization"] = f"Bearer {server.printed_keys()[0]}"
        http.params = {"gallery": GALLERY}
        ok(http.put(f"/galleries/{GALLERY}", json={"input": "crop"}))
        enrol(http, NAME, face)
        for _ in range(3):
            ok(http.post("/identify", files=parts(face)))
        ok(http.post("/train"))
        ok(http.get(f"/subjects/{NAME}", headers={"X-Request-ID": "from-the-proxy-7"}))
        http.get(f"/{NAME}")
        http.get("/samples", params={"subject": NAME, "limit": NAME})
        http.get("/subjects", headers={"Authorization": f"Bearer {NAME}"})
        http.post("/enroll", data={"subject": NAME}, files={"image": (NAME, NAME.encode())})
        form = {"Content-Type": "multipart/form-data; boundary=b"}
        http.post("/enroll", content=NAME.encode() + encoded(face), headers=form)
        metrics = http.get("/metrics").text
        server.stop()
        server.start()  # which must not print the key again
    return server, metrics


def test_logs_and_metrics_hold_no_name_image_or_key(used):
    server, metrics = used
    (key,) = server.printed_keys()
    first, log = server.log.read_text().split("\n", 1)
    assert key in first
    for secret in (NAME, GALLERY, key, "PNG", "iVBOR"):
        assert secret not in log + metrics


def test_each_request_is_one_json_line_with_its_id(used):
    entries = [json.loads(line) for line in used[0].log.read_text().splitlines()[1:]]
    requests = [each for each in entries if "route" in each and each["route"] != "GET /ready"]
    assert len({each["request_id"] for each in requests}) == len(requests) == 12
    (named,) = [each for each in requests if each["request_id"] == "from-the-proxy-7"]
    assert (named["route"], named["status"]) == ("GET /subjects/{name}", 200)
    assert [each["code"] for each in requests if each["status"] == 401] == ["unknown_key"]


def test_metrics_count_requests_stages_and_jobs(used):
    found = figures(used[1])
    assert found["patchface_request_seconds_count", "POST /identify", "200"] == 3
    assert found["patchface_request_seconds_count", "no route", "404"] == 1
    assert found["patchface_stage_seconds_count", "score"] == 3
    for stage in ("queue", "read", "store", "catch_up"):
        assert found["patchface_stage_seconds_sum", stage] > 0
    assert found["patchface_jobs", "queued"] == found["patchface_people",] == 1
    assert found["patchface_database_up",] == 1


def test_every_answer_has_an_id_and_an_odd_one_is_replaced(app_client):
    answers = [app_client.get(path, headers={"X-Request-ID": "a b"}) for path in ("/health", "/x")]
    assert len({answer.headers["X-Request-ID"] for answer in answers} - {"a b"}) == 2


@pytest.mark.parametrize("formatter", [JsonFormatter(), TextFormatter()])
def test_a_crash_is_logged_with_its_place_but_not_its_text(formatter):
    try:
        {}[NAME]
    except KeyError as error:
        details = (type(error), error, error.__traceback__)
        record = logging.LogRecord("", logging.ERROR, "", 0, "failed: %s", (error,), details)
    line = formatter.format(record)
    assert "KeyError" in line
    assert "test_records.py" in line
    assert NAME not in line

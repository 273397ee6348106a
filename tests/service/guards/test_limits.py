"""On a real socket, since what matters is what happens before a body has arrived."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import httpx
import pytest

from benchmarks.load import private_mib
from patchface_service.settings import MIB
from tests.support.service import ServerProcess, eventually, ok, refusal

LIMITS = {"max_requests": 4, "max_body_bytes": 16 * MIB, "max_queued_bytes": 24 * MIB}
VECTOR = json.dumps({"vector": [1, 2, 3]}).encode()


@pytest.fixture(scope="module")
def server(home, no_weights):
    with ServerProcess(home, no_weights, **LIMITS) as server:
        enrol_vector(server.http)
        yield server


def enrol_vector(http):
    ok(http.put("/galleries/default", json={"input": "vector"}))
    ok(http.post("/enroll?subject=ada", content=VECTOR))


def begun(server, length, sent=b"", path="/identify"):
    """A request whose body has not all been sent."""
    connection = HTTPConnection("127.0.0.1", server.http.base_url.port, timeout=60)
    connection.request("POST", path, sent, {"Content-Length": str(length)})
    return closing(connection)


def answer_to(connection):
    response = connection.getresponse()
    return response.status, json.loads(response.read()).get("code")


def wait_until_in_progress(server, count):
    eventually(lambda: f"requests_in_progress {count}.0" in server.http.get("/metrics").text)


def test_a_body_too_large_is_refused_before_it_is_sent(server):
    for path, length in [("/identify", 16 * MIB + 1), ("/train", MIB + 1), ("/models", 2**40)]:
        with begun(server, length, path=path) as connection:
            assert answer_to(connection) == (413, "body_too_large")


def test_a_body_at_the_limit_passes_and_a_model_has_a_limit_of_its_own(server):
    ok(server.http.post("/identify", content=VECTOR.ljust(16 * MIB)))
    ok(server.http.put("/galleries/empty"))
    assert server.http.post("/models?gallery=empty", content=bytes(32 * MIB)).status_code == 422


@pytest.mark.parametrize("path", ["/identify", "/train"])
def test_a_chunked_body_is_cut_off_at_the_limit(server, path):
    before = private_mib(server.process.pid)
    answer = server.http.post(path, content=(bytes(MIB) for _ in range(200)))
    assert refusal(answer) == (413, "body_too_large")
    assert private_mib(server.process.pid) < before + 50


def test_json_that_would_swell_when_parsed_is_refused(server):
    values = b'{"vector": [' + b"0," * 5_000_000 + b"0]}"
    fields = json.dumps(dict.fromkeys(range(100_000), 0))
    for content in (values, fields):
        assert refusal(server.http.post("/identify", content=content)) == (413, "too_many_values")
    answer = server.http.post("/identify", json={"vector": ["a"] * 1000})
    assert answer.json()["detail"].count("vector.") == 1


def test_endless_headers_are_cut_off(server):
    with closing(HTTPConnection("127.0.0.1", server.http.base_url.port, timeout=60)) as connection:
        connection.send(b"GET /health HTTP/1.1\r\nCookie: ")
        with pytest.raises(ConnectionError):
            for _ in range(64):
                connection.send(b"a" * MIB)
    ok(server.http.get("/health", headers={"Cookie": "a" * 30_000}))


def test_a_full_queue_answers_503_while_the_probes_still_answer(server):
    with ExitStack() as stack:
        waiting = [stack.enter_context(begun(server, len(VECTOR))) for _ in range(4)]
        wait_until_in_progress(server, 4)
        refused = server.http.post("/identify", content=VECTOR)
        assert refusal(refused) == (503, "overloaded")
        assert refused.headers["Retry-After"] == "1"
        ok(server.http.get("/health"))
        ok(server.http.get("/ready"))
        waiting[0].send(VECTOR)
        assert answer_to(waiting[0]) == (200, None)
        ok(server.http.post("/identify", content=VECTOR))
    wait_until_in_progress(server, 0)


def test_bodies_share_a_budget_which_they_give_back(server):
    large = VECTOR.ljust(15 * MIB)
    with begun(server, len(large), large[:-1]):

        def is_refused():
            with begun(server, len(large), large) as second:
                return answer_to(second) == (503, "overloaded")

        eventually(is_refused)
        assert refusal(server.http.post("/identify", content=iter([large]))) == (503, "overloaded")
        ok(server.http.post("/identify", content=VECTOR))
    wait_until_in_progress(server, 0)
    ok(server.http.post("/identify", content=large))


def test_memory_stays_bounded_under_a_flood_of_uploads(server):
    files, before, peaks = (
        {"image": ("a.png", bytes(12 * MIB))},
        private_mib(server.process.pid),
        [],
    )

    def upload(_):
        status = server.http.post("/identify", files=files).status_code
        peaks.append(private_mib(server.process.pid))
        return status

    with ThreadPoolExecutor(16) as pool:
        statuses = set(pool.map(upload, range(96)))
    assert 503 in statuses
    assert statuses <= {422, 503}
    assert max(peaks) < before + 120


def test_a_stalled_body_times_out_and_a_stop_lets_requests_finish(tmp_path, no_weights):
    with ServerProcess(tmp_path / "home", no_weights, run_jobs=False, body_timeout=6) as server:
        enrol_vector(server.http)
        with (
            begun(server, len(VECTOR)) as finishing,
            begun(server, len(VECTOR)) as stalled,
            begun(server, 0, path="/train?wait=true") as endless,
        ):
            wait_until_in_progress(server, 3)
            server.process.terminate()
            with suppress(httpx.TransportError):
                eventually(lambda: not server.http.get("/health"))
            finishing.send(VECTOR)
            assert answer_to(finishing) == (200, None)
            assert answer_to(stalled) == (408, "body_timeout")
            assert answer_to(endless) == (503, "shutting_down")
        server.process.wait(30)
    assert "traceback" not in server.log.read_text().lower()

"""Generated requests, valid and not, against openapi.yaml and a real server."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.service import ServerProcess, ok, train

SPEC = Path(__file__).parents[3] / "openapi.yaml"
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "ignored_auth",
]


@pytest.fixture(scope="module")
def server(home, no_weights):
    """The description's examples name `ada`, and vectors of three values."""
    with ServerProcess(home, no_weights, require_keys=True) as server:
        http = server.http
        http.headers["Authorization"] = f"Bearer {server.printed_keys()[0]}"
        ok(http.put("/galleries/default", json={"input": "vector"}))
        for name, vector in {"ada": [1, 0, 0], "bo": [0, 1, 0], "cy": [0, 0, 1]}.items():
            ok(http.post("/enroll", json={"subject": name, "vector": vector}))
        train(http)
        yield server


# Deleting comes last, so that the other routes have something to work on.
@pytest.mark.parametrize("selection", ["--exclude-method=DELETE", "--include-method=DELETE"])
def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(server, selection, tmp_path):
    options = {
        "url": server.url,
        "header": f"Authorization: {server.http.headers['Authorization']}",
        "checks": ",".join(CHECKS),
        "phases": "examples,coverage,fuzzing",
        "seed": 1,
        "max-examples": 20,
        "generation-database": "none",
        "suppress-health-check": "all",
        "request-timeout": 120,
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", SPEC, selection]
    command += [f"--{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    ok(server.http.get("/keys"))  # A revoked key would have made every answer a harmless 401.

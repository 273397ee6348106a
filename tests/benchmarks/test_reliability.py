"""Short runs of the load and kill commands, which raise on any loss."""

import pytest

from benchmarks.kills import run_kills
from benchmarks.ledger import BrokenPromise, Ledger
from benchmarks.load import run_load
from tests.support.faces import generated_face
from tests.support.service import enrol, in_process, ok


def test_a_mixed_load_loses_nothing(tmp_path):
    answers = run_load(tmp_path, requests=1000)["answers"]
    assert answers.keys() >= {"identify 200", "enrol 201", "delete 204", "train 200"}


def test_a_kill_at_each_kind_of_work_loses_nothing(tmp_path):
    counts = run_kills(tmp_path, kills=4)
    for work in ("enrolment", "training", "activation", "deletion"):
        assert counts[f"kills in {work}"] == 1
    assert counts["deletions acknowledged"] > 0


def test_the_audit_notices_a_person_who_came_back_and_a_lost_sample(tmp_path, no_weights):
    with in_process(tmp_path, no_weights) as http:
        ledger = Ledger(http)
        samples = [ok(ledger.enrol())["samples"] for _ in range(3)]
        ok(ledger.delete_oldest())
        ledger.audit()
        enrol(http, "person-0", generated_face(0))
        with pytest.raises(BrokenPromise, match=r"person-0.*came back"):
            ledger.audit()
        ok(http.delete(f"/samples/{samples[1][0]['id']}"))
        with pytest.raises(BrokenPromise, match=r"person-1.*lost"):
            ledger.audit()

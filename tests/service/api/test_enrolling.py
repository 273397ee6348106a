import threading
from concurrent.futures import ThreadPoolExecutor

from patchface_service.galleries import enrolment
from tests.support.faces import generated_face, generated_gallery
from tests.support.service import enrol, enrol_crops, in_process, ranked


def test_enrolments_that_wait_to_write_hold_up_no_identification(tmp_path, no_weights, monkeypatch):
    waiting, store = threading.Semaphore(0), enrolment.store
    with in_process(tmp_path, no_weights, threads=1) as http, ThreadPoolExecutor(4) as callers:
        enrol_crops(http, generated_gallery(people=2, shots=2))
        monkeypatch.setattr(enrolment, "store", lambda *given: waiting.release() or store(*given))
        with http.app.state.service.database.write():
            sent = [callers.submit(enrol, http, f"new-{n}", generated_face(n)) for n in (5, 6, 7)]
            assert all(waiting.acquire(timeout=30) for _ in sent)
            assert callers.submit(ranked, http, generated_face(1)).result(30)[0] == "person-1"
            assert not any(each.done() for each in sent)
        assert all(each.result()["samples"] for each in sent)

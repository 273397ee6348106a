"""A seeded walk through enrolments, deletions, activations, errors and kills, on a real server.

The seed fixes the steps. Where each lands in a job's life is left to the machine.
"""

import os
import random
import signal
import sys
from contextlib import suppress

import numpy as np
import pytest

from tests.support.faults import PLACES, Faults
from tests.support.jobs import ask
from tests.support.service import (
    ServerProcess,
    eventually,
    files_holding,
    gallery_state,
    ok,
    train,
    wait_for_erasure,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


class Walk:
    def __init__(self, server, faults, seed):
        self.server, self.http, self.faults = server, server.http, faults
        self.random = random.Random(seed)
        self.kept = {}  # each person's vectors, by sample id
        self.erased = []  # names, and the bytes of vectors

    def enrol(self):
        name = self.random.choice([*self.kept, *[self.random.randbytes(12).hex()] * 6])
        vectors = np.float32([[self.random.gauss() for _ in range(16)] for _ in range(2)])
        body = {"subject": name, "vectors": vectors.tolist()}
        ids = [sample["id"] for sample in ok(self.http.post("/enroll", json=body))["samples"]]
        self.kept.setdefault(name, {}).update(zip(ids, vectors, strict=True))

    def delete_person(self):
        name = self.random.choice(list(self.kept))
        ok(self.http.delete(f"/subjects/{name}"))
        self.erased += [name, *(vector.tobytes() for vector in self.kept.pop(name).values())]

    def delete_sample(self):
        name = self.random.choice(list(self.kept))
        id = next(iter(self.kept[name]))
        ok(self.http.delete(f"/samples/{id}"))
        self.erased.append(self.kept[name].pop(id).tobytes())
        if not self.kept[name]:
            del self.kept[name]
            self.erased.append(name)

    def delete_everyone_and_roll_back(self):
        models = self.models()
        while self.kept:
            self.delete_person()
        for model in models:
            assert self.http.post(f"/models/{model}/activate").status_code == 404

    def train(self):
        ask(self.http, self.random.choice(["nn", "lrc"]))

    def activate(self):
        place, pin = self.random.random(), self.random.random() < 0.5
        if models := self.models():
            answer = self.http.post(f"/models/{models[int(place * len(models))]}/activate?{pin=}")
            assert answer.status_code in (200, 404, 422)  # It may be erased at that very moment.

    def cancel(self):
        for job in self.unfinished()[:1]:
            assert self.http.post(f"/jobs/{job['id']}/cancel").status_code in (200, 409)

    def inject_error(self):
        self.faults.arm(self.random.choice(PLACES), self.random.choice(["raise", "raise", "die"]))
        self.train()

    def kill_trainer(self):
        with suppress(ProcessLookupError, FileNotFoundError):
            for trainer in self.server.children():
                os.kill(trainer, signal.SIGKILL)

    def kill_everything_in_a_job(self):
        with self.faults.holding("train"):
            self.delete_sample()
            self.enrol()
            self.train()
            self.faults.await_arrival("train")
            self.kill_trainer()
            self.server.kill()
        self.server.start()

    def settle(self):
        """Checked along the way too, since pruning would in time hide a missed erasure."""
        wait_for_erasure(self.http)
        eventually(lambda: not self.unfinished(), seconds=120)
        eventually(lambda: not files_holding(self.server.home.parent, *self.erased), seconds=10)

    def models(self):
        return [model["id"] for model in ok(self.http.get("/models"))["models"]]

    def unfinished(self):
        return [job for job in ok(self.http.get("/jobs"))["jobs"] if not job["finished_at"]]

    def check_who_is_known(self):
        body = {"vector": [1] * 16, "top_k": 1000}
        (face,) = ok(self.http.post("/identify", json=body))["faces"]
        assert {each["subject"] for each in face["candidates"]} == self.kept.keys()


STEPS = {
    Walk.enrol: 14,
    Walk.delete_person: 7,
    Walk.delete_sample: 5,
    Walk.delete_everyone_and_roll_back: 1,
    Walk.train: 8,
    Walk.activate: 8,
    Walk.cancel: 3,
    Walk.inject_error: 6,
    Walk.kill_trainer: 2,
    Walk.kill_everything_in_a_job: 2,
    Walk.settle: 8,
}


@pytest.mark.parametrize("seed", [0, 1])
def test_no_job_sticks_and_no_erased_byte_stays(tmp_path, no_weights, seed):
    faults, automatic = Faults(tmp_path / "faults"), {"auto_train": seed % 2, "auto_train_delay": 0}
    with ServerProcess(tmp_path / "home", no_weights, env=faults.env, **automatic) as server:
        http, walk = server.http, Walk(server, faults, seed)
        ok(http.put("/galleries/default", json={"input": "vector"}))
        steps = [step for step, times in STEPS.items() for _ in range(times)]
        walk.random.shuffle(steps)
        for step in [*steps, Walk.enrol]:
            while len(walk.kept) < 2:
                walk.enrol()
            walk.check_who_is_known()
            step(walk)

        faults.disarm()
        walk.settle()
        assert all(files_holding(server.home, name) for name in walk.kept)
        assert gallery_state(http)["samples"] == sum(map(len, walk.kept.values()))
        assert train(http, "nn")["model"] == gallery_state(http)["model"]
        walk.check_who_is_known()
        eventually(lambda: {file.stem for file in tmp_path.rglob("*.joblib")} == set(walk.models()))

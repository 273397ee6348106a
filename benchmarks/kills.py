"""`python -m benchmarks.kills`: kill -9 the service at its work, and lose nothing.

It starts its own service on loopback, with generated faces. Linux only.
"""

import itertools
import json
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import httpx
import typer

from benchmarks.ledger import Ledger, require
from patchface.models.artifact import load_model
from patchface.vision import open_vision
from tests.support.service import (
    ServerProcess,
    eventually,
    gallery_state,
    ok,
    train,
    wait_for_erasure,
    wait_for_job,
)

PEOPLE = 12
BURST_SECONDS = 0.3


class Kills:
    def __init__(self, server: ServerProcess, seed: int) -> None:
        self._server, self._http, self._chance = server, server.http, random.Random(seed)
        self._jobs: list[dict[str, Any]] = []
        self.ledger = Ledger(server.http)
        self.counts = Counter[str]()
        for _ in range(PEOPLE):
            ok(self.ledger.enrol())
        train(self._http)
        started = time.monotonic()
        train(self._http)
        self._training_seconds = time.monotonic() - started

    def run(self, kills: int) -> None:
        aims = itertools.cycle([self.enrolment, self.training, self.activation, self.deletion])
        for aim in itertools.islice(aims, kills):
            aim()
            self.counts[f"kills in {aim.__name__}"] += 1
            self._check_files()
            restarted = time.time()
            self._server.start()
            self._check_service(restarted)

    def enrolment(self) -> None:
        self._kill_amid(self.ledger.enrol)

    def training(self) -> None:
        job = ok(self._http.post("/train"))
        self._jobs.append(job)
        wait_for_job(self._http, job, ("running", "succeeded"))
        self._kill_within(self._training_seconds)

    def activation(self) -> None:
        ids = itertools.cycle(model["id"] for model in ok(self._http.get("/models"))["models"])
        self._kill_amid(lambda: self._http.post(f"/models/{next(ids)}/activate?pin=false"))

    def deletion(self) -> None:
        """Among the requests, or later, in the retraining and cleaning that they start."""
        train(self._http)  # so that there is a model to replace, and a process to replace it
        if self._chance.random() < 0.5:
            self._kill_amid(self._replace_someone)
        else:
            ok(self._replace_someone())
            self._kill_within(self._training_seconds + 1)

    def _replace_someone(self) -> httpx.Response:
        if len(self.ledger.kept) <= PEOPLE:
            ok(self.ledger.enrol())
        return self.ledger.delete_oldest()

    def _kill_amid(self, send: Callable[[], httpx.Response]) -> None:
        def repeat() -> None:
            with suppress(httpx.TransportError):
                while True:
                    ok(send())

        ok(send())
        with ThreadPoolExecutor(1) as pool:
            client = pool.submit(repeat)
            self._kill_within(BURST_SECONDS)
            client.result()

    def _kill_within(self, seconds: float) -> None:
        time.sleep(self._chance.uniform(0, seconds))
        for pid in [*self._server.children(), self._server.process.pid]:
            os.kill(pid, signal.SIGKILL)
        self._server.process.wait()

    def _check_files(self) -> None:
        """As the kill left them, before a restart can tidy up."""
        for file in (self._server.home / "models").glob("*.joblib"):
            require(load_model(file, open_vision(None)).subjects, f"{file.name} holds nobody")
            self.counts["model files opened after a kill"] += 1

    def _check_service(self, restarted: float) -> None:
        http = self._http
        wait_for_erasure(http)
        for job in [*self._jobs, *ok(http.get("/jobs"))["jobs"]]:
            ended = wait_for_job(http, job)
            require(ended["status"] == "succeeded", f"a job did not resume: {ended}")
        self._jobs.clear()
        self.counts["jobs resumed"] += sum(
            _seconds(job["created_at"]) < restarted < _seconds(job["finished_at"])
            for job in ok(http.get("/jobs"))["jobs"]
        )
        self.ledger.audit()
        models = {model["id"] for model in ok(http.get("/models"))["models"]}
        require(gallery_state(http)["model"] in models, "no model is active")
        files = self._server.home / "models"
        eventually(lambda: {file.stem for file in files.rglob("*.joblib")} == models)


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment).timestamp()


def run_kills(folder: Path, kills: int, seed: int = 0) -> dict[str, int]:
    with ServerProcess(folder / "home", folder / "no-weights") as server:
        trial = Kills(server, seed)
        trial.run(kills)
    ledger = trial.ledger
    acknowledged = {
        "enrolments acknowledged": ledger.enrolments,
        "deletions acknowledged": ledger.deletions,
    }
    return dict(sorted(trial.counts.items())) | acknowledged


def main(kills: Annotated[int, typer.Option(min=1)] = 50, seed: int = 0) -> None:
    """Fails on a lost change, a half-written model or a job that does not resume."""
    with TemporaryDirectory() as folder:
        print(json.dumps(run_kills(Path(folder), kills, seed), indent=1))


if __name__ == "__main__":
    typer.run(main)

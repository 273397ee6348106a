"""`python -m benchmarks.load`: identify, enrol, train and delete at once, and lose nothing.

It starts its own service on loopback, with generated faces. Linux only.
"""

import json
import math
import re
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import httpx
import typer

from benchmarks.ledger import Ledger, require
from tests.support.service import ServerProcess, ok, train, wait_for_erasure, wait_for_job

PEOPLE = 20
IDENTIFYING_CLIENTS = 4
REQUESTS_A_CHANGE = 50
REQUESTS_A_TRAINING = 500
REQUESTS_A_READING = 20
WARM_UP_REQUESTS = 5000  # in which threads, caches and the allocator's pools fill
MOST_GROWTH = 1.1


class Load:
    """The clients keep step by the count of requests, so the mix is the same on any machine."""

    def __init__(self, server: ServerProcess, requests: int) -> None:
        self._server, self._wanted, self._sent = server, requests, 0
        self._progress = threading.Condition()
        self.ledger = Ledger(server.http)
        self.answers = Counter[str]()
        self.memory: list[float] = []

    def run(self) -> None:
        ledger, http = self.ledger, self._server.http
        for _ in range(PEOPLE):
            ok(ledger.enrol())
        train(http)
        clients = [
            *[("identify", ledger.identify_newest, 0)] * IDENTIFYING_CLIENTS,
            ("enrol", ledger.enrol, REQUESTS_A_CHANGE),
            ("delete", self._delete_surplus, REQUESTS_A_CHANGE // 2),
            ("train", lambda: http.post("/train?wait=true"), REQUESTS_A_TRAINING),
        ]
        with ThreadPoolExecutor(len(clients)) as pool:
            list(pool.map(lambda client: self._repeat(*client), clients))

    def _delete_surplus(self) -> httpx.Response | None:
        return self.ledger.delete_oldest() if len(self.ledger.kept) > PEOPLE else None

    def _repeat(self, kind: str, send: Callable[[], httpx.Response | None], every: int) -> None:
        due = 0
        try:
            while self._wait_until(due):
                due = self._sent + every
                if response := send():
                    self._count(kind, response)
        finally:
            with self._progress:
                self._wanted = 0
                self._progress.notify_all()

    def _wait_until(self, due: int) -> bool:
        with self._progress:
            self._progress.wait_for(lambda: self._sent >= min(due, self._wanted))
            return self._sent < self._wanted

    def _count(self, kind: str, response: httpx.Response) -> None:
        require(response.is_success or response.status_code == 503, f"{kind}: {response.text}")
        with self._progress:
            self._sent += 1
            self.answers[f"{kind} {response.status_code}"] += 1
            if self._sent % REQUESTS_A_READING == 0:
                self.memory.append(private_mib(self._server.process.pid))
            self._progress.notify_all()


def private_mib(pid: int) -> float:
    """Resident memory, less mapped files."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s+(\d+)", status)[0]) / 1024


def run_load(folder: Path, requests: int) -> dict[str, Any]:
    with ServerProcess(folder / "home", folder / "no-weights") as server:
        load = Load(server, requests)
        load.run()
        wait_for_erasure(server.http)
        jobs = ok(server.http.get("/jobs?limit=1000"))["jobs"]
        endings = Counter(wait_for_job(server.http, job)["status"] for job in jobs)
        load.ledger.audit()
    require(endings.keys() == {"succeeded"}, f"jobs ended so: {endings}")
    size = len(load.memory) // 10
    tenths = [round(median(load.memory[n * size : (n + 1) * size]), 1) for n in range(10)]
    warm = tenths[math.ceil(10 * WARM_UP_REQUESTS / requests) :]
    require(not warm or warm[-1] <= MOST_GROWTH * warm[0], f"memory grew: {tenths} MiB")
    return {
        "answers": dict(sorted(load.answers.items())),
        "jobs": dict(endings),
        "private MiB in each tenth of the run": tenths,
    }


def main(requests: Annotated[int, typer.Option(min=200)] = 50_000) -> None:
    """Fails on any loss, any error but a 503, or memory that grows by over a tenth once warm."""
    with TemporaryDirectory() as folder:
        print(json.dumps(run_load(Path(folder), requests), indent=1))


if __name__ == "__main__":
    typer.run(main)

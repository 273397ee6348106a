"""The service while it is busy: with many clients, and with a training run."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from itertools import count, cycle, islice
from urllib.parse import urlencode

import numpy as np

from benchmarks.harness import Bench, Measure, Row, pinned, timed
from benchmarks.speed.galleries import gallery_of
from benchmarks.speed.server import Connection, Server, serving
from patchface.evaluation.items import Item

CLIENTS = 8
ROUNDS = 4


def many_clients(bench: Bench) -> list[Row]:
    """The clients share the server's cores. Two servers with a core each show what is possible."""
    lfw = gallery_of(bench, "lfw-5")
    artifact, probes = lfw.artifact("ensemble"), lfw.probes(240)
    cores = sorted(os.sched_getaffinity(0))[:2]
    with ExitStack() as stack:

        def server_on(*cores: int) -> tuple[Server, set[int]]:
            with pinned(set(cores)):
                return stack.enter_context(serving(bench, artifact)), set(cores)

        first, second, both = server_on(cores[0]), server_on(cores[-1]), server_on(*cores)
        crowds = {
            f"{CLIENTS} clients, {len(cores)} cores": [both] * CLIENTS,
            f"{CLIENTS} clients, 2 servers": [first, second] * (CLIENTS // 2),
            f"{CLIENTS} clients, 1 core": [first] * CLIENTS,
            "1 client, 1 core": [first],
        }
        rounds = [
            {name: _all_at_once(name, clients, probes) for name, clients in crowds.items()}
            for _ in range(1 + bench.size(ROUNDS, 1))
        ][1:]  # The first warms up.
    shared, apart, *on_one_core = (
        replace(rounds[-1][name], value=np.mean([each[name].value for each in rounds]))
        for name in crowds
    )
    fastest = min(on_one_core, key=lambda measure: measure.value)
    work = "An LFW photo under load, HTTP, patches=false"
    return [Row(work, shared, fastest, at_least=1.8), Row(work, apart, fastest)]


def _all_at_once(name: str, clients: list[tuple[Server, set[int]]], probes: list[Item]) -> Measure:
    """The milliseconds a photo, when each client takes the next one that is waiting."""
    waiting = iter([(item.file(), item.person) for item in probes])

    def client(server: Server, cores: set[int]) -> list[tuple[Callable, str]]:
        with pinned(cores), server.connect() as http:
            return [(http.identify(file, patches=False), person) for file, person in waiting]

    with ThreadPoolExecutor(len(clients)) as pool:
        answers, seconds = timed(lambda: list(pool.map(client, *zip(*clients, strict=True))))
    right = [answer() == person for own in answers for answer, person in own]
    return Measure(name, 1000 * seconds / len(probes), 100 * float(np.mean(right)))


def during_training(bench: Bench) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    files = [item.file() for item in lfw.probes(100)]
    with serving(bench) as server, server.connect() as http:
        for name, items in islice(lfw.trial.gallery.items(), 80):
            query = urlencode({"subject": name, "face": "center", "force": "true"})
            http.upload(f"/enroll?{query}", [item.file() for item in items])
        http.call("POST", "/train?wait=true", {})
        idle, busy, seeds = [], [], count(1)
        while len(busy) < len(files):
            idle += _waits(http, files[: len(files) // 2])
            busy += _while_training(http, files, next(seeds))
    training, resting = Measure("training", np.median(busy)), Measure("idle", np.median(idle))
    return [Row("Median identify on a photo, HTTP", training, resting)]


def _while_training(http: Connection, files: list[bytes], seed: int) -> list[float]:
    """Only requests before and after which the job was running."""
    path = f"/jobs/{http.call('POST', '/train', {'params': {'seed': seed}})['id']}"
    while (job := http.call("GET", path))["status"] == "queued":
        time.sleep(0.01)
    waits = []
    for file in cycle(files):
        wait = _waits(http, [file])
        if (job := http.call("GET", path))["status"] != "running":
            break
        waits += wait
    if job["status"] != "succeeded":
        raise RuntimeError(f"Training ended as {job['status']}: {job['error']}")
    return waits


def _waits(http: Connection, files: list[bytes]) -> list[float]:
    return [1000 * timed(lambda file=file: http.identify(file))[1] for file in files]

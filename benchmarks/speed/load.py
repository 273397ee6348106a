"""The service while it is busy: with many clients, and with a training run."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle, islice
from urllib.parse import urlencode

import numpy as np

from benchmarks.harness import Bench, Measure, Row, one_core, timed
from benchmarks.speed.galleries import gallery_of
from benchmarks.speed.server import Connection, Server, serving

CLIENTS = 8
# Of perfect scaling over the cores, which they share with the clients.
USEFUL_SHARE = 0.85


def many_clients(bench: Bench) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    artifact, files = lfw.artifact("ensemble"), [item.file() for item in lfw.probes(150)]
    cores = min(len(os.sched_getaffinity(0)), CLIENTS)
    with one_core(), serving(bench, artifact) as server:
        _client(server, files[:10])
        alone = np.mean(_client(server, files))
    with serving(bench, artifact) as server, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(_client, [server] * CLIENTS, [files[:3]] * CLIENTS))
        waits, seconds = timed(
            lambda: list(pool.map(_client, [server] * CLIENTS, [files] * CLIENTS))
        )
    median, p99 = np.percentile(waits, [50, 99])
    return [
        Row(
            "Time a photo, HTTP",
            Measure(f"{CLIENTS} clients, {cores} cores", 1000 * seconds / np.size(waits)),
            Measure("1 client, 1 core", alone),
            at_least=USEFUL_SHARE * cores,
        ),
        Row(
            f"Wait with {CLIENTS} clients",
            Measure("p99", p99),
            Measure("median", median),
            at_most=3,
        ),
    ]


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
    return [Row("Median identify on a photo, HTTP", training, resting, at_most=2)]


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


def _client(server: Server, files: list[bytes]) -> list[float]:
    with server.connect() as http:
        return _waits(http, files)


def _waits(http: Connection, files: list[bytes]) -> list[float]:
    return [1000 * timed(lambda file=file: http.identify(file))[1] for file in files]

"""`patchface enroll` and `patchface train` on LFW's 1,580 photos, against an earlier checkout."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Measure, Row, one_core, timed
from benchmarks.speed.server import CHECKOUT, Server, serving

PROBES = 50


def enrol_and_train(bench: Bench) -> list[Row]:
    if bench.earlier is None:
        raise ValueError("Name a checkout to compare with in --earlier.")
    folder = bench.scratch / "lfw"
    for person in sorted((bench.data / "lfw").iterdir())[: bench.size(None, 3)]:
        shutil.copytree(person, folder / person.name, dirs_exist_ok=True)
    with one_core():
        ours, theirs = _timed(bench, CHECKOUT, folder), _timed(bench, bench.earlier, folder)
    photos = len(list(folder.glob("*/*")))
    return [
        Row(f"Enrol and train {photos:,} photos", ours[0], theirs[0], "s", at_least=2),
        Row("Of that, enrolling", ours[1], theirs[1], "s"),
        Row("Of that, training", ours[2], theirs[2], "s"),
    ]


def _timed(bench: Bench, checkout: Path, folder: Path) -> list[Measure]:
    """Both commands together, and then each."""
    name = "this checkout" if checkout == CHECKOUT else "the earlier one"
    with serving(bench, checkout=checkout) as server:
        # It exits with 1 if it refuses a photo, so the count is reported.
        output, enrolling = timed(
            lambda: server.command("enroll", folder, "--face", "center", "--json", statuses=(0, 1))
        )
        _, training = timed(lambda: server.command("train"))
        accuracy = _accuracy(server, folder)
    enrolled = len(json.loads(output)["enrolled"])
    return [
        Measure(name, enrolling + training, accuracy),
        Measure(f"{name}, {enrolled:,} taken", enrolling),
        Measure(name, training),
    ]


def _accuracy(server: Server, folder: Path) -> float:
    """Every photo is enrolled, so some people's last is deleted again, and then identified."""
    probes = [max(person.iterdir()) for person in sorted(folder.iterdir())[:PROBES]]
    digests = {hashlib.sha256(probe.read_bytes()).hexdigest() for probe in probes}
    with server.connect() as http:
        for sample in http.call("GET", "/samples")["samples"]:
            if sample["sha256"] in digests:
                http.call("DELETE", f"/samples/{sample['id']}")
        answers = [json.loads(http.upload("/identify", [probe.read_bytes()])) for probe in probes]
    right = [
        any(face["candidates"][0]["subject"] == probe.parent.name for face in answer["faces"])
        for probe, answer in zip(probes, answers, strict=True)
    ]
    return 100 * float(np.mean(right))

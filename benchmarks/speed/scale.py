"""From a hundred people to a hundred thousand, nearly all generated, so no accuracy is given."""

import subprocess
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Measure, Row, limited, memory_mb, one_core, timed, turn_about
from benchmarks.speed.crowd import PHOTOS_EACH, crowd_of, in_new_process, real_people, sizes
from benchmarks.speed.photos import identify_photo
from benchmarks.speed.server import PATCHFACE, serving
from patchface.models.artifact import load_model
from patchface.vision import open_vision

Newcomer = tuple[str, bytes]


class Enroller:
    """Adds one person after another to a loaded model, as the service does on an enrolment."""

    def __init__(self, weights: Path, artifact: Path) -> None:
        self.vision = open_vision(weights)
        self.model = load_model(artifact, self.vision)

    def __call__(self, newcomer: Newcomer) -> None:
        name, photo = newcomer
        stored = self.vision.read_enrolment(photo, "photo", "center")
        self.model = self.model.updated({name: [self.vision.sample_of(stored, "photo")]})


def many_people(bench: Bench) -> list[Row]:
    few, _, many = sizes(bench)
    artifacts = {f"{count:,} people": crowd_of(bench, count).artifact for count in (many, few)}
    large, small = artifacts.values()
    lfw, names = real_people(bench)
    probes = lfw.probes(300)
    files = [item.file() for item in probes if item.person in names] or [probes[0].file()]
    newcomers = [(f"newcomer-{n}", item.file()) for n, item in enumerate(probes[:50])]
    with one_core():
        with (
            serving(bench, large) as large_server,
            serving(bench, small) as small_server,
            large_server.connect() as large_http,
            small_server.connect() as small_http,
        ):
            asking = dict(zip(artifacts, (large_http.identify, small_http.identify), strict=True))
            identify = turn_about(asking, files)
        enrollers = {name: Enroller(bench.weights, path) for name, path in artifacts.items()}
        enrol = turn_about(enrollers, newcomers)
    private = in_new_process(_private_memory, bench.weights, large, files, newcomers)
    beside = f"Private memory, beside a mapped {large.stat().st_size / 1e6:,.0f} MB"
    return [
        Row("Identify a photo, HTTP", *identify.values(), at_most=1.5),
        Row("Enrol a photo, in process", *enrol.values(), at_most=1.5),
        limited(beside, Measure(f"{many:,} people", private), 1000, "MB"),
    ]


def training_growth(bench: Bench) -> list[Row]:
    large, smaller = (crowd_of(bench, people) for people in sizes(bench)[:0:-1])
    seconds = [Measure(f"{c.people:,} people", c.training_seconds) for c in (large, smaller)]
    peak = Measure(f"{large.people:,} people", large.training_peak_mb)
    kilobytes = large.artifact.stat().st_size / 1e3
    photo = Measure(f"{large.people:,} people", kilobytes / (large.people * PHOTOS_EACH))
    rows = [
        Row("Train ensemble and save it, embedding aside", *seconds, "s", at_most=12),
        limited("Its peak memory, mapped pages included", peak, 4000, "MB"),
        limited("Its file, for each photo", photo, 20, "kB"),
    ]
    if np.isfinite(large.erasing_seconds):
        erasing = Measure("erase one", large.erasing_seconds)
        training = Measure("train", large.training_seconds)
        rows.append(
            Row(f"A file without one of {large.people:,}", erasing, training, "s", at_most=0.05)
        )
    return rows


def start_up(bench: Bench) -> list[Row]:
    ask_for_help = partial(subprocess.run, [PATCHFACE, "--help"], capture_output=True, check=True)
    seconds = np.median([timed(ask_for_help)[1] for _ in range(bench.size(7, 1))])
    rows = [limited("patchface --help", Measure("median", seconds), 0.3, "s")]
    few, _, many = sizes(bench)
    models = {f"{count:,} people": crowd_of(bench, count).artifact for count in (few, many)}
    for name, model in {"a new home": None, **models}.items():
        starts = []
        for _ in range(bench.size(3, 1)):
            with serving(bench, model) as server:
                starts.append(server.seconds_to_ready)
        rows.append(limited("From start to ready", Measure(name, np.median(starts)), 3, "s"))
    return rows


def _private_memory(
    weights: Path, artifact: Path, files: list[bytes], newcomers: list[Newcomer]
) -> float:
    enroller, peak = Enroller(weights, artifact), 0.0
    for file, newcomer in zip(files, newcomers, strict=False):
        enroller(newcomer)
        identify_photo(enroller.vision, enroller.model, file)
        peak = max(peak, memory_mb("RssAnon"))
    return peak

"""From one person to `bench.people`. Nearly all are generated, so no accuracy is given."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Measure, Row, limited, memory_mb, one_core, timed, turn_about
from benchmarks.speed import work
from benchmarks.speed.crowd import PHOTOS_EACH, add_people, home_of, real_names, settings_of
from benchmarks.speed.galleries import gallery_of
from benchmarks.speed.server import PATCHFACE, Connection, Server, serving
from patchface.models.artifact import load_model, save_model
from patchface_service.galleries.active import make_active
from patchface_service.galleries.reports import record_of_rewritten
from patchface_service.galleries.samples import changed_since, names_of
from patchface_service.server.startup import open_service
from patchface_service.storage.model_files import new_model_id
from patchface_service.storage.tables import GalleryRow, ModelRow

DELETION_SECONDS = 2


def many_people(bench: Bench) -> list[Row]:
    few, many = bench.size((100, bench.people), (8, 300))
    tenth = max(many // 10, few + 1)
    homes = {count: home_of(bench, count) for count in (few, tenth, many)}
    costs = {count: work.cost_of(work.train, home, bench.weights) for count, home in homes.items()}
    shutil.rmtree(homes.pop(tenth))
    label = {count: f"{count:,} people" for count in costs}
    training = {count: Measure(label[count], cost.seconds) for count, cost in costs.items()}
    each_photo = work.model_file(homes[many]).stat().st_size / (many * PHOTOS_EACH) / 1e3
    name = work.generated_people(homes[many], bench.weights)[0]
    erasure = work.cost_of(partial(work.erase, name), homes[many], bench.weights)
    return [
        limited("Model file, for each photo", Measure(label[many], each_photo), 20, "kB"),
        Row("Train, with stored vectors", training[many], training[tenth], "s", at_most=12),
        limited("Its private memory", Measure(label[many], costs[many].private_mb), 4000, "MB"),
        Row(
            "Erase one to the last byte",
            Measure(label[many], erasure.seconds),
            Measure("a training", costs[many].seconds),
            "s",
            at_most=0.05,
        ),
        *_requests(bench, {label[count]: homes[count] for count in (many, few)}),
        _deletions(bench, label[few], homes[few]),
    ]


def many_galleries(bench: Bench) -> list[Row]:
    count = bench.size(500, 3)
    home, photo = _home_of_galleries(bench, count), _probes(bench)[:1]
    paths = [f"/identify?gallery=gallery-{number}" for number in range(count)]
    with serving(bench, home=home) as server, server.connect() as http:
        seconds = [timed(partial(http.upload, path, photo))[1] for path in paths]
        memory = memory_mb("VmHWM", server.pid)
    size = max(file.stat().st_size for file in home.glob("models/*.joblib")) / 1e6
    name = f"{count} galleries"
    first_answer = Measure(name, server.seconds_to_ready + seconds[0])
    each = Measure("mean", 1000 * np.mean(seconds[1:])), Measure("slowest", 1000 * max(seconds[1:]))
    return [
        limited("Model file of one person", Measure("2 photos", size), 1, "MB"),
        limited("From start to ready", Measure(name, server.seconds_to_ready), 3, "s"),
        limited("From start to the first answer", first_answer, 3, "s"),
        Row("Then each other gallery's first answer", *each),
        limited("Peak memory, once all have answered", Measure(name, memory), 500, "MB"),
    ]


def start_up(bench: Bench) -> list[Row]:
    ask_for_help = partial(subprocess.run, [PATCHFACE, "--help"], capture_output=True, check=True)
    seconds = np.median([timed(ask_for_help)[1] for _ in range(bench.size(7, 1))])
    starts = []
    for _ in range(bench.size(3, 1)):
        with serving(bench) as server:
            starts.append(server.seconds_to_ready)
    return [
        limited("patchface --help", Measure("median", seconds), 0.3, "s"),
        limited("From start to ready", Measure("a new home", np.median(starts)), 3, "s"),
    ]


def _requests(bench: Bench, homes: dict[str, Path]) -> list[Row]:
    (large, large_home), (small, small_home) = homes.items()
    strangers = gallery_of(bench, "lfw-5").trial.probes["all"].strangers[-bench.size(61, 3) :]
    others = [(f"newcomer-{number}", item.file()) for number, item in enumerate(strangers)]
    with (
        one_core(),
        serving(bench, home=large_home) as large_server,
        serving(bench, home=small_home) as small_server,
        large_server.connect() as large_http,
        small_server.connect() as small_http,
    ):
        clients = {large: large_http, small: small_http}
        for http in clients.values():  # The checks load in the background, and this waits for them.
            http.upload("/enroll?subject=first&face=center&force=true", [others[0][1]])
        asking = {label: http.identify for label, http in clients.items()}
        identify = turn_about(asking, _probes(bench))
        enrolling = {label: _enroller(http) for label, http in clients.items()}
        enrol = turn_about(enrolling, others[1:])
        private = memory_mb("RssAnon", large_server.pid)
    ready = [
        Measure(large, large_server.seconds_to_ready),
        Measure(small, small_server.seconds_to_ready),
    ]
    return [
        Row("Identify a photo, HTTP", *identify.values(), at_most=1.5),
        Row("Enrol a photo until it counts, HTTP", *enrol.values(), at_most=1.5),
        Row("From start to ready", *ready, "s"),
        limited("The server's private memory", Measure(large, private), 4000, "MB"),
    ]


def _enroller(http: Connection) -> Callable[[tuple[str, bytes]], None]:
    def enrol(newcomer: tuple[str, bytes]) -> None:
        name, photo = newcomer
        http.upload(f"/enroll?subject={name}&face=center&force=true", [photo])
        http.call("GET", "/models")  # It waits until the served model has every change.

    return enrol


def _deletions(bench: Bench, label: str, home: Path) -> Row:
    """Among so few, the shared parts were learned from everybody, so each erasure trains."""
    names = work.generated_people(home, bench.weights)[: bench.size(45, 2)]
    with serving(bench, home=home) as server, server.connect() as http:
        began, used = time.perf_counter(), _processor_seconds(server)
        for name in names:
            http.call("DELETE", f"/subjects/{name}")
            time.sleep(DELETION_SECONDS)
        share = (_processor_seconds(server) - used) / (time.perf_counter() - began)
    return limited("A deletion every 2 s", Measure(label, 100 * share), 100, "% of a core")


def _processor_seconds(server: Server) -> float:
    """Of the server and its training processes, past and present."""
    lists = Path(f"/proc/{server.pid}/task").glob("*/children")
    pids = [server.pid, *(pid for file in lists for pid in file.read_text().split())]
    fields = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    return sum(int(ticks) for own in fields for ticks in own[11:15]) / os.sysconf("SC_CLK_TCK")


def _probes(bench: Bench) -> list[bytes]:
    photos = gallery_of(bench, "lfw-5").trial.gallery
    return [item.file() for name in real_names(bench) for item in photos[name][PHOTOS_EACH:]]


def _home_of_galleries(bench: Bench, count: int) -> Path:
    """All have the same generated person, so that one training serves for each one's own file."""
    service = open_service(settings_of(bench.scratch / "galleries", bench.weights))
    with closing(service.database) as database:
        with database.write() as session:
            galleries = [GalleryRow(name=f"gallery-{n}", input="photo") for n in range(count)]
            session.add_all(galleries)
            session.flush()
            for gallery in galleries:
                add_people(bench, session, gallery, [0])
        work.train(service, galleries[0].name)
        model = load_model(work.model_file(service.settings.home), service.weights.vision)
        for gallery in galleries[1:]:
            with database.read() as session:
                first = session.get_one(
                    ModelRow, session.get_one(GalleryRow, galleries[0].id).model_id
                )
                ids = list(names_of(session, changed_since(gallery, 0)))
            with service.artifacts.scratch.folder() as folder:
                origin = {"revision": gallery.revision, "subject_ids": ids}
                save_model(replace(model, origin=origin), file := folder / "model")
                record = record_of_rewritten(first, gallery, file)
                record.id, record.gallery_id, record.revision = (
                    new_model_id(),
                    gallery.id,
                    gallery.revision,
                )
                record.asked_params = {}
                with service.artifacts.adding(record.id, file), database.write() as session:
                    session.add(record)
                    make_active(session.get_one(GalleryRow, gallery.id), record, pinned=False)
    return service.settings.home

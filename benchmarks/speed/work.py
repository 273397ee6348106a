"""A home's training and erasure, each run as the service runs it, in a process of its own."""

import multiprocessing
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from benchmarks.harness import memory_mb, timed
from benchmarks.speed.crowd import settings_of
from patchface.models.artifact import load_model
from patchface_service.api.service import Service
from patchface_service.galleries.erasure.cleanup import Cleaner, being_erased
from patchface_service.galleries.subjects import delete_subject
from patchface_service.jobs.requests import request_training
from patchface_service.jobs.schedule import schedule
from patchface_service.jobs.training import Attempt
from patchface_service.server.startup import open_service
from patchface_service.storage.tables import UNFINISHED, JobRow


@dataclass(frozen=True)
class Cost:
    seconds: float
    private_mb: float  # at its peak; the system can take back what is mapped from files


def cost_of(work: Callable[[Service], None], home: Path, weights: Path) -> Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, home, weights).result()


def train(service: Service, gallery: str = "default") -> None:
    request_training(service.live, gallery, None, None)
    _run_job(service)


def erase(name: str, service: Service) -> None:
    delete_subject(service.live, "default", name)
    schedule(service.database, service.settings, service.weights.vision)
    _run_job(service)
    cleaner = Cleaner(service.database, service.artifacts)
    while being_erased(service.database):
        cleaner.clean()


def model_file(home: Path) -> Path:
    (file,) = home.glob("models/*.joblib")
    return file


def generated_people(home: Path, weights: Path) -> list[str]:
    """Those whom the shared parts were not learned from come first."""
    service = open_service(settings_of(home, weights))
    with closing(service.database):
        model = load_model(model_file(home), service.weights.vision)
    learned_from = set(model.learned_from or ())
    names = (name for name in model.subjects if name.startswith("generated-"))
    return sorted(names, key=learned_from.__contains__)


def _run_job(service: Service) -> None:
    with service.database.read() as session:
        id = session.scalars(select(JobRow.id).where(UNFINISHED)).one()
    Attempt(service.database, service.artifacts, service.weights.vision, 1, id).run()
    with service.database.read() as session:
        if error := session.get_one(JobRow, id).error:
            raise RuntimeError(error["detail"])


def _measured(work: Callable[[Service], None], home: Path, weights: Path) -> Cost:
    service, done, peaks = open_service(settings_of(home, weights)), threading.Event(), [0.0]

    def watch() -> None:
        while not done.wait(0.05):
            peaks.append(memory_mb("RssAnon"))

    threading.Thread(target=watch, daemon=True).start()
    with closing(service.database):
        seconds = timed(lambda: work(service))[1]
    done.set()
    return Cost(seconds, max(peaks))

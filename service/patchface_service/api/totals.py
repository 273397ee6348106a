"""The metrics that are read at each scrape."""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from prometheus_client import Gauge
from sqlalchemy import func, select

from patchface_service.errors import UnavailableError
from patchface_service.schemas.galleries import Fault
from patchface_service.schemas.training import JobStatus
from patchface_service.storage.database import Database
from patchface_service.storage.tables import ErasureRow, GalleryRow, JobRow

DATABASE_UP = Gauge("patchface_database_up", "1 if the database answered this scrape")
PEOPLE = Gauge("patchface_people", "In all galleries")
SAMPLES = Gauge("patchface_samples", "In all galleries")
ERASURES = Gauge("patchface_erasures_pending", "Deleted things that are not yet gone from storage")
JOBS = Gauge("patchface_jobs", "Training jobs on record", ["status"])
TRAINING = Gauge("patchface_last_training_seconds", "From its request to its model")
PROBLEMS = Gauge(
    "patchface_gallery_problems", "Galleries that cannot answer, or only by a draft", ["code"]
)


def count_problems(problems: Iterable[Fault]) -> None:
    PROBLEMS.clear()
    for code, count in Counter(problem.code for problem in problems).items():
        PROBLEMS.labels(code).set(count)


def read_totals(database: Database) -> None:
    """Jobs may run on other machines, so their figures come from the database."""
    try:
        with database.read() as session:
            PEOPLE.set(session.scalar(select(func.sum(GalleryRow.people))) or 0)
            SAMPLES.set(session.scalar(select(func.sum(GalleryRow.samples))) or 0)
            ERASURES.set(session.scalar(select(func.count()).where(~ErasureRow.done)) or 0)
            for status in get_args(JobStatus):
                JOBS.labels(status).set(
                    session.scalar(select(func.count()).where(JobRow.status == status)) or 0
                )
            seconds = select(JobRow.finished_at - JobRow.created_at).where(
                JobRow.status == "succeeded"
            )
            TRAINING.set(session.scalar(seconds.order_by(JobRow.finished_at.desc()).limit(1)) or 0)
        DATABASE_UP.set(1)
    except UnavailableError:
        DATABASE_UP.set(0)

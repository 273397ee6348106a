"""Prometheus metrics. No label holds a name: neither a person's, a gallery's nor a key's."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Literal, get_args

from prometheus_client import Gauge, Histogram, disable_created_metrics
from sqlalchemy import func, select

from patchface_service.api.schemas.training import JobStatus
from patchface_service.errors import UnavailableError
from patchface_service.storage.database import Database
from patchface_service.storage.tables import ErasureRow, GalleryRow, JobRow

Stage = Literal["queue", "read", "score", "store", "catch_up"]
SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

disable_created_metrics()
REQUESTS = Histogram(
    "patchface_request_seconds", "Whole requests", ["route", "status"], buckets=SECONDS
)
STAGES = Histogram("patchface_stage_seconds", "Stages of the work", ["stage"], buckets=SECONDS)
IN_PROGRESS = Gauge("patchface_requests_in_progress", "Requests that are running or queued")
DATABASE_UP = Gauge("patchface_database_up", "1 if the database answered this scrape")
PEOPLE = Gauge("patchface_people", "In all galleries")
SAMPLES = Gauge("patchface_samples", "In all galleries")
ERASURES = Gauge("patchface_erasures_pending", "Deleted things that are not yet gone from storage")
JOBS = Gauge("patchface_jobs", "Training jobs on record", ["status"])
TRAINING = Gauge("patchface_last_training_seconds", "From its request to its model")


@cache
def request_seconds(route: str, status: int) -> Histogram:
    return REQUESTS.labels(route, status)


@cache
def stage_seconds(stage: Stage) -> Histogram:
    return STAGES.labels(stage)


def timing(stage: Stage) -> AbstractContextManager[object]:
    return stage_seconds(stage).time()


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

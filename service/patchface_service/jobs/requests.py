"""What a caller can do with jobs: ask for one, follow it, and cancel it."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.models.methods import default_method, parse_params
from patchface_service.errors import ConflictError, JobFailedError, NotFoundError
from patchface_service.galleries import lookup
from patchface_service.galleries.live import LiveGalleries
from patchface_service.jobs import lifecycle
from patchface_service.schemas.galleries import Fault
from patchface_service.schemas.training import Job
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, GalleryRow, JobRow, as_datetime


def request_training(
    live: LiveGalleries, gallery_name: str, method: str | None, params: Mapping[str, Any] | None
) -> Job:
    """It takes the place of automatic jobs, except one that completes an erasure."""
    input = live.row(gallery_name).input
    method = default_method(input) if method is None else method
    parse_params(method, params, input)
    with live.changing(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        if not gallery.samples:
            raise lookup.nothing_enrolled(gallery.name)
        unfinished = select(JobRow).filter_by(gallery_id=gallery.id).where(UNFINISHED)
        jobs = session.scalars(unfinished.order_by(JobRow.created_at)).all()
        for job in jobs:
            if job.reason not in ("requested", "erasure"):
                lifecycle.finish(job, "cancelled")
        # Only the last in line will do, since the last model to be made is the one left active.
        if jobs and _waits_to_train(jobs[-1], method, params or {}):
            job = jobs[-1]
            job.choice = gallery.choice
        else:
            job = lifecycle.add_job(session, gallery, "requested", method, params or {})
    return _describe(job, gallery)


def list_jobs(live: LiveGalleries, gallery_name: str, limit: int) -> list[Job]:
    with live.reading(gallery_name) as (session, gallery):
        query = select(JobRow).filter_by(gallery_id=gallery.id).order_by(JobRow.created_at.desc())
        return [_describe(job, gallery) for job in session.scalars(query.limit(limit))]


def get_job(live: LiveGalleries, job_id: str, *, or_raise: bool = False) -> Job:
    """With `or_raise`, a job that ended without a model is an error."""
    with live.database.read() as session:
        job, gallery = _find(session, job_id)
    if job.status == "succeeded":
        live.settle(gallery.name)
    if or_raise and job.error:
        raise JobFailedError(job.id, job.error)
    if or_raise and job.status == "cancelled":
        raise ConflictError("job_cancelled", "The job was cancelled.", {"job": job.id})
    return _describe(job, gallery)


def job_gallery(database: Database, job_id: str) -> str:
    with database.read() as session:
        return _find(session, job_id)[1].name


def cancel_job(database: Database, job_id: str) -> Job:
    with database.write() as session:
        job, gallery = _find(session, job_id)
        if job.status in ("succeeded", "failed"):
            raise ConflictError("job_finished", f"The job has already {job.status}.")
        if job.status != "cancelled":
            if job.reason == "erasure":
                raise ConflictError(
                    "job_is_erasure", "The job completes an erasure, so it must run."
                )
            lifecycle.finish(job, "cancelled")
    return _describe(job, gallery)


def _waits_to_train(job: JobRow, method: str, params: Mapping[str, Any]) -> bool:
    waiting = (job.status, job.reason) == ("queued", "requested")
    return waiting and (job.method, job.params) == (method, params)


def _find(session: Session, job_id: str) -> tuple[JobRow, GalleryRow]:
    job = lookup.row_by_id(session, JobRow, job_id)
    if job is None:
        raise NotFoundError("unknown_job", "There is no such job. GET /jobs lists the recent ones.")
    return job, session.get_one(GalleryRow, job.gallery_id)


def _describe(job: JobRow, gallery: GalleryRow) -> Job:
    return Job(
        id=job.id,
        gallery=gallery.name,
        status=job.status,
        reason=job.reason,
        method=job.method,
        params=job.params,
        progress=job.progress,
        model=job.model_id if job.status == "succeeded" else None,
        error=Fault.model_validate(job.error) if job.error else None,
        warnings=job.warnings,
        created_at=as_datetime(job.created_at),
        finished_at=as_datetime(job.finished_at) if job.finished_at else None,
    )

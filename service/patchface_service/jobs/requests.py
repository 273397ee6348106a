"""What a caller can do with jobs: ask for one, follow it, and cancel it."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.models.methods import default_method, parse_params
from patchface_service.api.schemas.faces import Fault
from patchface_service.api.schemas.training import Job
from patchface_service.errors import ConflictError, JobFailedError, NotFoundError
from patchface_service.galleries import roster
from patchface_service.jobs import lifecycle
from patchface_service.service import Service
from patchface_service.storage.tables import GalleryRow, JobRow, as_datetime


def request_training(
    service: Service, gallery_name: str, method: str | None, params: Mapping[str, Any] | None
) -> Job:
    input = service.live.row(gallery_name).input
    parse_params(default_method(input) if method is None else method, params, input)
    with service.changing(gallery_name) as (session, gallery):
        roster.check_writable(gallery)
        if not gallery.samples:
            raise roster.nothing_enrolled(gallery.name)
        lifecycle.cancel_unfinished(session, gallery, JobRow.reason.in_(["changes", "weights"]))
        job = lifecycle.add_job(session, gallery, "requested", method, params or {})
    service.wake_jobs()
    return _describe(job, gallery)


def list_jobs(service: Service, gallery_name: str, limit: int) -> list[Job]:
    with service.reading(gallery_name) as (session, gallery):
        query = select(JobRow).filter_by(gallery_id=gallery.id).order_by(JobRow.created_at.desc())
        return [_describe(job, gallery) for job in session.scalars(query.limit(limit))]


def get_job(service: Service, job_id: str, *, or_raise: bool = False) -> Job:
    """With `or_raise`, a job that ended without a model is an error."""
    with service.database.read() as session:
        job, gallery = _find(session, job_id)
    if job.status == "succeeded":
        service.live.settle(gallery.name)
    if or_raise and job.error:
        raise JobFailedError(job.id, job.error)
    if or_raise and job.status == "cancelled":
        raise ConflictError("job_cancelled", "The job was cancelled.", {"job": job.id})
    return _describe(job, gallery)


def cancel_job(service: Service, job_id: str) -> Job:
    with service.database.write() as session:
        job, gallery = _find(session, job_id)
        if job.status in ("succeeded", "failed"):
            raise ConflictError("job_finished", f"The job has already {job.status}.")
        if job.status != "cancelled":
            if job.reason == "erasure":
                raise ConflictError(
                    "job_is_erasure", "The job completes an erasure, so it must run."
                )
            lifecycle.finish(session, job, "cancelled")
    return _describe(job, gallery)


def _find(session: Session, job_id: str) -> tuple[JobRow, GalleryRow]:
    job = roster.row_by_id(session, JobRow, job_id)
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
        model=job.id if job.status == "succeeded" else None,
        error=Fault.model_validate(job.error) if job.error else None,
        created_at=as_datetime(job.created_at),
        finished_at=as_datetime(job.finished_at) if job.finished_at else None,
    )

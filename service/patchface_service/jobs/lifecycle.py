"""The steps of a job's life, each inside the caller's transaction."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface.models.methods import default_method
from patchface_service.errors import status_of
from patchface_service.galleries.erasure.replacement import awaits_replacement, give_up_replacing
from patchface_service.schemas.training import JobReason, JobStatus
from patchface_service.storage.tables import (
    UNFINISHED,
    ArtifactRow,
    GalleryRow,
    JobRow,
    ModelRow,
)


def add_job(
    session: Session,
    gallery: GalleryRow,
    reason: JobReason,
    method: str | None,
    params: Mapping[str, Any],
) -> JobRow:
    job = JobRow(
        gallery_id=gallery.id,
        reason=reason,
        method=method or default_method(gallery.input),
        params=dict(params),
        choice=gallery.choice,
    )
    gallery.untrained_changes = 0
    session.add(job)
    session.flush()
    return job


def active_model(session: Session, gallery: GalleryRow) -> ModelRow | None:
    return session.get(ModelRow, gallery.model_id) if gallery.model_id else None


def succeed(session: Session, job: JobRow, model: ModelRow, keep_models: int) -> None:
    gallery = session.get_one(GalleryRow, job.gallery_id)
    model.id, model.gallery_id, model.doomed = job.id, gallery.id, job.overtaken
    session.add(model)
    if job.reason == "requested":
        gallery.method, gallery.params = job.method, job.params
    if job.choice == gallery.choice or _must_replace_model(session, gallery, job):
        gallery.model_id = model.id
        gallery.pinned &= job.reason == "erasure"
    job.progress = 1.0
    finish(session, job, "succeeded")
    newest_first = select(ModelRow.id).filter_by(gallery_id=gallery.id, doomed=False)
    model_ids = session.scalars(newest_first.order_by(ModelRow.created_at.desc())).all()
    pruned = set(model_ids[keep_models:]) - {gallery.model_id}
    session.execute(delete(ModelRow).where(ModelRow.id.in_(pruned)))


def fail(session: Session, job: JobRow, error: PatchfaceError) -> None:
    job.error = {"code": error.code, "detail": error.detail, "status": status_of(error)}
    finish(session, job, "failed")
    gallery = session.get_one(GalleryRow, job.gallery_id)
    if _must_replace_model(session, gallery, job):
        give_up_replacing(gallery)
    if gallery.model_id is None and job.reason != "changes":
        gallery.untrained_changes = gallery.samples


def cancel_unfinished(session: Session, gallery: GalleryRow, *only: ColumnElement[bool]) -> None:
    jobs = select(JobRow).where(JobRow.gallery_id == gallery.id, UNFINISHED, *only)
    for job in session.scalars(jobs).all():
        finish(session, job, "cancelled")


def finish(session: Session, job: JobRow, status: JobStatus) -> None:
    job.status, job.finished_at = status, time.time()
    # An attempt that crashed may have stored its file without publishing it.
    session.execute(update(ArtifactRow).filter_by(id=job.id).values(held_until=0))


def crashed(times: int) -> PatchfaceError:
    return PatchfaceError(
        "job_crashed",
        f"The training process died {times} times, most likely for lack of memory or disk. "
        "See the service's log, then train again.",
    )


def _must_replace_model(session: Session, gallery: GalleryRow, job: JobRow) -> bool:
    return job.reason == "erasure" and awaits_replacement(session, gallery)

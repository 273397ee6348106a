"""Records that a job was called for, and how it ended. Each is in the caller's transaction."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface.models.methods import default_method
from patchface_service.errors import status_of
from patchface_service.galleries.active import make_active
from patchface_service.galleries.erasure.replacement import awaits_replacement, give_up_replacing
from patchface_service.schemas.training import JobReason, JobStatus
from patchface_service.storage.tables import UNFINISHED, GalleryRow, JobRow, ModelRow

KEPT_JOBS = 100  # finished ones, in each gallery


def add_job(
    session: Session,
    gallery: GalleryRow,
    reason: JobReason,
    method: str | None,
    params: Mapping[str, Any],
) -> JobRow:
    finished = select(JobRow.id).filter_by(gallery_id=gallery.id).where(~UNFINISHED)
    oldest = finished.order_by(JobRow.finished_at.desc()).offset(KEPT_JOBS)
    session.execute(delete(JobRow).where(JobRow.id.in_(oldest)))
    job = JobRow(
        gallery_id=gallery.id,
        reason=reason,
        method=method or default_method(gallery.input),
        params=dict(params),
        choice=gallery.choice,
    )
    session.add(job)
    session.flush()
    return job


def succeed(session: Session, job: JobRow, model: ModelRow, keep_models: int) -> None:
    gallery = session.get_one(GalleryRow, job.gallery_id)
    model.gallery_id, model.asked_params = gallery.id, job.params
    model.holds_erased = job.holds_erased
    session.add(model)
    same_recipe = (job.method, job.params) == (gallery.method, gallery.params)
    if job.choice == gallery.choice or (same_recipe and _completes_erasure(session, gallery, job)):
        make_active(gallery, model, pinned=gallery.pinned and job.reason != "requested")
        # Now, since under a stream of deletions the active model is marked again at once.
        marked = delete(ModelRow).filter_by(gallery_id=gallery.id, holds_erased=True)
        session.execute(marked.where(ModelRow.id != model.id))
    job.progress = 1.0
    finish(job, "succeeded")
    newest_first = select(ModelRow.id).filter_by(gallery_id=gallery.id, holds_erased=False)
    model_ids = session.scalars(newest_first.order_by(ModelRow.created_at.desc())).all()
    pruned = set(model_ids[keep_models:]) - {gallery.model_id}
    session.execute(delete(ModelRow).where(ModelRow.id.in_(pruned)))


def fail(session: Session, job: JobRow, error: PatchfaceError) -> None:
    job.error = {"code": error.code, "detail": error.detail, "status": status_of(error)}
    finish(job, "failed")
    gallery = session.get_one(GalleryRow, job.gallery_id)
    if _completes_erasure(session, gallery, job):
        give_up_replacing(gallery)


def finish(job: JobRow, status: JobStatus) -> None:
    job.status, job.finished_at = status, time.time()


def crashed() -> PatchfaceError:
    return PatchfaceError(
        "job_crashed",
        "The training process died again and again, most likely for lack of memory or disk. "
        "See the service's log, then train again.",
    )


def _completes_erasure(session: Session, gallery: GalleryRow, job: JobRow) -> bool:
    return job.reason == "erasure" and awaits_replacement(session, gallery)

"""When a gallery is trained without being asked.

What is due follows from the gallery and its active model alone. So a job that fails, is cancelled
or is lost leaves the work due, and it is asked for again.
"""

import time
from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from patchface.vision import Vision
from patchface_service.galleries.active import has_lost_its_weights
from patchface_service.galleries.erasure.replacement import awaits_replacement
from patchface_service.jobs.lifecycle import add_job
from patchface_service.schemas.training import JobReason
from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, GalleryRow, JobRow, ModelRow

CHANGED_SHARE = 0.1
# Every start rebuilds the people who changed since the last training, so they are kept few.
CHANGED_SAMPLES = 200
FIRST_PAUSE_SECONDS = 5
LONGEST_REST_SECONDS = 1800
TRIES_COUNT_FOR_SECONDS = 24 * 3600


def schedule(database: Database, settings: Settings, vision: Vision) -> None:
    with database.read() as session:
        if not list(_due(session, settings, vision)):
            return
    with database.write() as session:
        for gallery, reason in list(_due(session, settings, vision)):
            add_job(session, gallery, reason, gallery.method, gallery.params)


def _due(
    session: Session, settings: Settings, vision: Vision
) -> Iterator[tuple[GalleryRow, JobReason]]:
    idle = session.execute(
        select(GalleryRow, ModelRow)
        .outerjoin(ModelRow, ModelRow.id == GalleryRow.model_id)
        .where(GalleryRow.samples > 0)
        .where(GalleryRow.id.not_in(select(JobRow.gallery_id).where(UNFINISHED)))
    ).all()
    for gallery, active in idle:
        if awaits_replacement(session, gallery):
            if not _rests_from_erasure(session, gallery, settings.erasure_rest):
                yield gallery, "erasure"
            continue
        reason = _reason(gallery, active, settings, vision)
        if reason and not _tried_too_recently(session, gallery, reason):
            yield gallery, reason


def _reason(
    gallery: GalleryRow, active: ModelRow | None, settings: Settings, vision: Vision
) -> JobReason | None:
    if active and has_lost_its_weights(active, vision):
        return None
    if active and active.damaged:
        return "repair"
    if gallery.pinned or not settings.auto_train:
        return None
    if active and _wants_other_weights(active, vision):
        return "weights"
    if active and active.outdated:
        return "upgrade"
    quiet = time.time() - gallery.changed_at >= settings.auto_train_delay
    enough = min(CHANGED_SHARE * gallery.samples, CHANGED_SAMPLES)
    if quiet and (active is None or gallery.changes - active.changes >= enough):
        return "changes"
    return None


def _wants_other_weights(model: ModelRow, vision: Vision) -> bool:
    detector_arrived = model.input == "photo" and not model.had_weights and not vision.notice
    other_embedding = model.method == "ensemble" and model.embedding_at_hand != vision.embedding_id
    return detector_arrived or (other_embedding and bool(model.embedding or vision.embedding_id))


def _rests_from_erasure(session: Session, gallery: GalleryRow, rest: float) -> bool:
    """A stream of deletions is dealt with many at a time, so that it keeps no core busy."""
    ran = select(JobRow).filter_by(gallery_id=gallery.id, reason="erasure", status="succeeded")
    last = session.scalar(ran.order_by(JobRow.finished_at.desc()).limit(1))
    if not (last and last.started_at and last.finished_at):
        return False
    pause = min(rest * (last.finished_at - last.started_at), LONGEST_REST_SECONDS)
    return time.time() - last.finished_at < pause


def _tried_too_recently(session: Session, gallery: GalleryRow, reason: JobReason) -> bool:
    """Each try that leaves the work due doubles the pause, until the user changes something."""
    since = max(gallery.changed_at, time.time() - TRIES_COUNT_FOR_SECONDS)
    tries, last = session.execute(
        select(func.count(), func.max(JobRow.finished_at)).where(
            JobRow.gallery_id == gallery.id,
            JobRow.choice == gallery.choice,
            JobRow.reason == reason,
            JobRow.created_at > since,
        )
    ).one()
    return last is not None and time.time() - last < FIRST_PAUSE_SECONDS * 2 ** (tries - 1)

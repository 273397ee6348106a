"""When a gallery is trained without being asked."""

import time
from collections.abc import Iterator

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from patchface_service.galleries.erasure.replacement import awaits_replacement
from patchface_service.jobs.lifecycle import add_job
from patchface_service.schemas.training import JobReason
from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, GalleryRow, JobRow, ModelRow

CHANGED_SHARE = 0.1
# Every start rebuilds the people who changed since the last training, so they are kept few.
CHANGED_SAMPLES = 200


def schedule(database: Database, settings: Settings, have_weights: bool) -> None:
    with database.read() as session:
        if not list(_due(session, settings, have_weights)):
            return
    with database.write() as session:
        for gallery, active, reason in list(_due(session, settings, have_weights)):
            recipe = active if active and gallery.pinned else gallery
            add_job(session, gallery, reason, recipe.method, recipe.params)


def _due(
    session: Session, settings: Settings, have_weights: bool
) -> Iterator[tuple[GalleryRow, ModelRow | None, JobReason]]:
    idle = session.execute(
        select(GalleryRow, ModelRow)
        .outerjoin(ModelRow, ModelRow.id == GalleryRow.model_id)
        .where(GalleryRow.samples > 0)
        .where(GalleryRow.id.not_in(select(JobRow.gallery_id).where(UNFINISHED)))
    ).all()
    for gallery, active in idle:
        would_lose_weights = active and _needs_weights(active) and not have_weights
        if awaits_replacement(session, gallery):
            yield gallery, active, "erasure"
        elif not settings.auto_train or gallery.pinned or would_lose_weights:
            continue
        elif _changed_enough(gallery, settings.auto_train_delay):
            yield gallery, active, "changes"
        elif active and have_weights and _would_gain(session, active):
            yield gallery, active, "weights"


def _changed_enough(gallery: GalleryRow, delay: float) -> bool:
    enough = min(CHANGED_SHARE * gallery.samples, CHANGED_SAMPLES) if gallery.model_id else 1
    return gallery.untrained_changes >= enough and time.time() - gallery.changed_at >= delay


def _needs_weights(model: ModelRow) -> bool:
    return model.had_weights and bool(model.detector or model.embedding)


def _would_gain(session: Session, model: ModelRow) -> bool:
    """From weights that arrived after it was built. That is tried once."""
    if model.had_weights or not (model.input == "photo" or model.method == "ensemble"):
        return False
    tried = exists().where(
        JobRow.gallery_id == model.gallery_id,
        JobRow.reason == "weights",
        JobRow.created_at > model.created_at,
    )
    return not session.scalar(select(tried))

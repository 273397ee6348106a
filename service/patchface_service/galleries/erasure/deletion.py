"""The first step of erasure, in the caller's transaction: delete the rows and mark the models."""

import time
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from patchface_service.galleries import people
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.storage.tables import (
    UNFINISHED,
    ApiKeyRow,
    ErasureRow,
    GalleryRow,
    JobRow,
    ModelRow,
    SampleRow,
    SubjectRow,
    new_id,
)


def erase_samples(session: Session, gallery: GalleryRow, samples: Sequence[SampleRow]) -> None:
    """A person goes with their last sample."""
    if not samples:
        return
    mark_what_was_built(session, gallery, since=min(sample.revision for sample in samples))
    lost = defaultdict[str, int](int)
    for sample in samples:
        lost[sample.subject_id] += 1
        _record(session, gallery, sample.id)
        session.delete(sample)
    for subject_id, count in lost.items():
        subject = session.get_one(SubjectRow, subject_id)
        people.count_samples(gallery, subject, -count)
        if not subject.samples:
            people.remove_subject(gallery, subject)
    if not gallery.samples:
        start_afresh(session, gallery)


def erase_subject(session: Session, gallery: GalleryRow, subject: SubjectRow) -> None:
    _record(session, gallery, subject.id)
    samples = session.scalars(select(SampleRow).where(SampleRow.subject_id == subject.id)).all()
    if samples:
        erase_samples(session, gallery, samples)
    else:
        people.remove_subject(gallery, subject)


def erase_imported_model(session: Session, gallery: GalleryRow, model: ModelRow) -> None:
    _record(session, gallery, model.id)
    gallery.people = 0
    start_afresh(session, gallery)


def erase_gallery(session: Session, gallery: GalleryRow) -> None:
    """The default gallery stays, empty. Any other takes its keys with it."""
    _record(session, gallery, gallery.id)
    session.delete(gallery)
    session.flush()
    if gallery.name == DEFAULT_GALLERY:
        session.add(GalleryRow(name=gallery.name, input=gallery.input))
    else:
        revoke_keys_of(session, gallery.name)


def revoke_keys_of(session: Session, gallery_name: str) -> None:
    """Or they would open the next gallery of that name."""
    session.execute(delete(ApiKeyRow).filter_by(gallery=gallery_name))


def start_afresh(session: Session, gallery: GalleryRow) -> None:
    """For a gallery without samples: no model, job or vector length applies to it any more."""
    jobs = update(JobRow).where(JobRow.gallery_id == gallery.id, UNFINISHED)
    session.execute(jobs.values(status="cancelled", finished_at=time.time()))
    session.execute(delete(ModelRow).filter_by(gallery_id=gallery.id))
    gallery.model_id = gallery.vector_length = None
    gallery.pinned = gallery.read_only = False
    gallery.epoch = new_id()


def mark_what_was_built(
    session: Session, gallery: GalleryRow, since: int, before: int | None = None
) -> None:
    """The models and jobs of these revisions are replaced, and their files deleted."""
    revisions = since, (before or gallery.revision + 1) - 1
    session.execute(
        update(ModelRow)
        .where(ModelRow.gallery_id == gallery.id, ModelRow.revision.between(*revisions))
        .values(holds_erased=True)
    )
    session.execute(
        update(JobRow)
        .where(JobRow.gallery_id == gallery.id, UNFINISHED, JobRow.revision.between(*revisions))
        .values(holds_erased=True)
    )


def _record(session: Session, gallery: GalleryRow, erased_id: str) -> None:
    session.merge(ErasureRow(id=erased_id, gallery_id=gallery.id, done=False))

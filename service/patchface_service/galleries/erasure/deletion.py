"""The first step of erasure, in the caller's transaction: delete the rows and doom the models."""

import time
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from patchface_service.galleries import people
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.storage.tables import (
    PRESENT,
    UNFINISHED,
    ArtifactRow,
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
    _doom_what_was_built(session, gallery, since=min(sample.revision for sample in samples))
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
    session.delete(model)
    gallery.people = 0
    start_afresh(session, gallery)


def erase_gallery(session: Session, gallery: GalleryRow) -> None:
    """The default gallery comes back at once, empty."""
    _record(session, gallery, gallery.id)
    session.delete(gallery)
    session.flush()
    if gallery.name == DEFAULT_GALLERY:
        session.add(GalleryRow(name=gallery.name, input=gallery.input))


def replay_erasures(session: Session) -> None:
    """Erase again whatever a restore has brought back."""
    erased = select(ErasureRow.id)
    for gallery in session.scalars(select(GalleryRow).where(GalleryRow.id.in_(erased))).all():
        erase_gallery(session, gallery)
    for gallery in session.scalars(select(GalleryRow)).all():
        subjects = select(SubjectRow).filter_by(gallery_id=gallery.id).where(PRESENT)
        for subject in session.scalars(subjects.where(SubjectRow.id.in_(erased))).all():
            erase_subject(session, gallery, subject)
        samples = select(SampleRow).filter_by(gallery_id=gallery.id)
        erase_samples(
            session, gallery, session.scalars(samples.where(SampleRow.id.in_(erased))).all()
        )
        models = select(ModelRow).filter_by(gallery_id=gallery.id)
        for model in session.scalars(models.where(ModelRow.id.in_(erased))).all():
            erase_imported_model(session, gallery, model)


def start_afresh(session: Session, gallery: GalleryRow) -> None:
    """For a gallery without samples: no model, job or vector length applies to it any more."""
    jobs = select(JobRow.id).where(JobRow.gallery_id == gallery.id, UNFINISHED)
    session.execute(update(ArtifactRow).where(ArtifactRow.id.in_(jobs)).values(held_until=0))
    cancelled = update(JobRow).values(status="cancelled", finished_at=time.time())
    session.execute(cancelled.where(JobRow.id.in_(jobs)))
    gallery.model_id = gallery.vector_length = None
    gallery.pinned = gallery.read_only = False
    gallery.epoch = new_id()


def _doom_what_was_built(session: Session, gallery: GalleryRow, since: int) -> None:
    session.execute(
        update(ModelRow)
        .where(ModelRow.gallery_id == gallery.id, ModelRow.revision >= since)
        .values(doomed=True)
    )
    session.execute(
        update(JobRow)
        .where(
            JobRow.gallery_id == gallery.id, JobRow.status == "running", JobRow.revision >= since
        )
        .values(overtaken=True)
    )


def _record(session: Session, gallery: GalleryRow, erased_id: str) -> None:
    session.merge(ErasureRow(id=erased_id, gallery_id=gallery.id, done=False))

"""Lists, renames, merges and deletes people and their samples."""

from typing import NamedTuple

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from patchface_service.errors import ConflictError, NotFoundError
from patchface_service.galleries import lookup, people
from patchface_service.galleries.erasure.deletion import erase_samples, erase_subject
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.samples import doubtful_in
from patchface_service.schemas.galleries import Box, Sample, SampleList, Subject, SubjectList
from patchface_service.storage.tables import (
    PRESENT,
    GalleryRow,
    SampleRow,
    SubjectRow,
    as_datetime,
)


class Erased(NamedTuple):
    people: int
    samples: int


def list_subjects(
    live: LiveGalleries, gallery_name: str, offset: int = 0, limit: int | None = None
) -> SubjectList:
    counts: dict[str, int | None]
    with live.reading(gallery_name) as (session, gallery):
        listed = select(SubjectRow.name, SubjectRow.samples).filter_by(gallery_id=gallery.id)
        counts = {name: samples for name, samples in session.execute(listed.where(PRESENT)) if name}
    if gallery.read_only:
        counts = dict.fromkeys(live.current(gallery_name).names)
    page = sorted(counts)[offset:][:limit]
    subjects = [Subject(name=name, samples=counts[name]) for name in page]
    return SubjectList(subjects=subjects, total=len(counts))


def get_subject(live: LiveGalleries, gallery_name: str, name: str) -> Subject:
    with live.reading(gallery_name) as (session, gallery):
        if not gallery.read_only:
            subject = people.find_subject(session, gallery, name)
            return Subject(name=str(subject.name), samples=subject.samples)
    if known := live.current(gallery_name).names.id_of(name):
        return Subject(name=known, samples=None)
    raise people.unknown_subject(gallery_name)


def add_subject(live: LiveGalleries, gallery_name: str, name: str, *, max_length: int) -> Subject:
    """A person who has no samples yet."""
    name = people.checked_name(name, max_length)
    with live.changing(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        if people.subject_named(session, gallery, name):
            raise ConflictError("subject_exists", "Somebody has that name already.")
        people.add_subject(session, gallery, name)
    return Subject(name=name, samples=0)


def rename_subject(
    live: LiveGalleries,
    gallery_name: str,
    name: str,
    new_name: str,
    *,
    max_length: int,
    merge: bool = False,
) -> Subject:
    new_name = people.checked_name(new_name, max_length)
    with live.changing(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        subject = people.find_subject(session, gallery, name)
        target = people.subject_named(session, gallery, new_name) or subject
        if target is subject:
            people.set_name(gallery, subject, new_name)
        elif merge:
            _merge(session, gallery, subject, target)
        else:
            raise ConflictError(
                "subject_exists", "Somebody has that name. To join the two, set `merge` to true."
            )
    return Subject(name=str(target.name), samples=target.samples)


def delete_subject(live: LiveGalleries, gallery_name: str, name: str) -> None:
    with live.changing(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        erase_subject(session, gallery, people.find_subject(session, gallery, name))


def delete_everyone(live: LiveGalleries, gallery_name: str) -> Erased:
    """The gallery itself stays, and with it the keys that are tied to it."""
    with live.changing(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        erased = Erased(gallery.people, gallery.samples)
        everyone = select(SubjectRow).filter_by(gallery_id=gallery.id).where(PRESENT)
        for subject in session.scalars(everyone).all():
            erase_subject(session, gallery, subject)
    return erased


def list_samples(
    live: LiveGalleries,
    gallery_name: str,
    subject_name: str | None = None,
    offset: int = 0,
    limit: int | None = None,
    *,
    only_doubtful: bool = False,
) -> SampleList:
    """In the order of their enrolment."""
    with live.reading(gallery_name) as (session, gallery):
        query = select(SampleRow, SubjectRow.name).join(SubjectRow)
        if subject_name is None:
            query, total = query.where(SampleRow.gallery_id == gallery.id), gallery.samples
        else:
            subject = people.find_subject(session, gallery, subject_name)
            query, total = query.where(SampleRow.subject_id == subject.id), subject.samples
        if only_doubtful:
            query = query.where(doubtful_in(gallery.id))
            total = session.scalar(query.with_only_columns(func.count(SampleRow.id))) or 0
        rows = session.execute(query.order_by(SampleRow.revision).offset(offset).limit(limit)).all()
    samples = [describe_sample(row, name, gallery) for row, name in rows if name]
    return SampleList(samples=samples, total=total)


def get_sample(live: LiveGalleries, gallery_name: str, sample_id: str) -> Sample:
    with live.reading(gallery_name) as (session, gallery):
        row = find_sample(session, gallery, sample_id)
        return describe_sample(row, str(session.get_one(SubjectRow, row.subject_id).name), gallery)


def sample_image(live: LiveGalleries, gallery_name: str, sample_id: str) -> bytes:
    with live.reading(gallery_name) as (session, gallery):
        row = find_sample(session, gallery, sample_id)
        if gallery.input == "vector":
            raise NotFoundError("no_image", "The sample is a vector, and has no image.")
        return row.data


def delete_sample(live: LiveGalleries, gallery_name: str, sample_id: str) -> None:
    with live.changing(gallery_name) as (session, gallery):
        erase_samples(session, gallery, [find_sample(session, gallery, sample_id)])


def describe_sample(row: SampleRow, name: str, gallery: GalleryRow) -> Sample:
    return Sample(
        id=row.id,
        subject=name,
        sha256=row.sha256,
        box=Box.of(row.box) if gallery.input == "photo" else None,
        created_at=as_datetime(row.created_at),
        added_by=row.added_by,
        doubtful=bool(row.doubtful),
    )


def find_sample(session: Session, gallery: GalleryRow, sample_id: str) -> SampleRow:
    row = lookup.row_by_id(session, SampleRow, sample_id)
    if row is None or row.gallery_id != gallery.id:
        raise NotFoundError(
            "unknown_sample",
            f"The gallery {gallery.name!r} has no such sample. GET /samples lists them.",
        )
    return row


def _merge(session: Session, gallery: GalleryRow, source: SubjectRow, target: SubjectRow) -> None:
    session.execute(update(SampleRow).filter_by(subject_id=source.id).values(subject_id=target.id))
    moved = source.samples
    people.count_samples(gallery, source, -moved)
    people.count_samples(gallery, target, +moved)
    people.remove_subject(gallery, source)

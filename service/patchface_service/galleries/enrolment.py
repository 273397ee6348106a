"""Adds samples to a person: all of them or none, and each only once."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.errors import InputError
from patchface.models.intake import same_place, take_in
from patchface.vision import Vision
from patchface.vision.faces import FaceChoice
from patchface_service.errors import ConflictError
from patchface_service.galleries import lookup, people
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.subjects import describe_sample
from patchface_service.galleries.uploads import Limits, Upload
from patchface_service.schemas.galleries import EnrolledSample, Enrolment
from patchface_service.storage.tables import GalleryRow, SampleRow, SubjectRow
from patchface_service.telemetry.metrics import timing


@dataclass(frozen=True)
class Prepared:
    """An enrolment whose faces have been found, and which is not yet stored."""

    gallery: GalleryRow  # as it was then
    name: str
    uploads: Sequence[Upload]
    rows: Sequence[SampleRow]
    notice: str | None


def prepare(
    live: LiveGalleries,
    vision: Vision,
    limits: Limits,
    gallery_name: str,
    subject_name: str,
    uploads: Sequence[Upload],
    face: FaceChoice = None,
) -> Prepared:
    """Faces are found before the transaction, which holds up every other writer."""
    name = people.checked_name(subject_name, limits.name_length)
    with live.reading(gallery_name) as (_, gallery):
        lookup.check_writable(gallery)
    rows = []
    for index, upload in enumerate(uploads):
        with _naming(upload, index), timing("read"):
            rows.append(_read(vision, gallery, upload, face))
    notice = vision.notice if gallery.input == "photo" else None
    return Prepared(gallery, name, uploads, rows, notice)


def store(live: LiveGalleries, prepared: Prepared) -> Enrolment:
    before, name = prepared.gallery, prepared.name
    with live.changing(before.name) as (session, gallery):
        lookup.check_writable(gallery)
        _check_unchanged(gallery, before)
        gallery.vector_length = before.vector_length
        subject = people.subject_named(session, gallery, name)
        subject = subject or people.add_subject(session, gallery, name)
        name, samples = str(subject.name), []
        for index, (upload, row) in enumerate(zip(prepared.uploads, prepared.rows, strict=True)):
            with _naming(upload, index):
                stored = _store_once(session, gallery, subject, row)
            described = describe_sample(stored, name, gallery)
            samples.append(EnrolledSample(**dict(described), created=stored is row))
    live.keep_up(gallery.name)
    return Enrolment(subject=name, samples=samples, notice=prepared.notice)


def _read(vision: Vision, gallery: GalleryRow, upload: Upload, face: FaceChoice) -> SampleRow:
    content: bytes | np.ndarray
    if gallery.input == "vector":
        content = upload.vector(gallery)
        gallery.vector_length = len(content)
    else:
        content = upload.image(gallery)
    stored = take_in(content, gallery.input, vision, face)
    return SampleRow(
        data=stored.data,
        sha256=hashlib.sha256(content if isinstance(content, bytes) else stored.data).hexdigest(),
        key=people.lookup_key(gallery, stored.digest),
        detector=stored.detector,
        box=stored.box and list(stored.box),
    )


def _check_unchanged(gallery: GalleryRow, before: GalleryRow) -> None:
    same_length = gallery.vector_length in (None, before.vector_length)
    if (gallery.id, gallery.input) != (before.id, before.input) or not same_length:
        raise ConflictError(
            "gallery_changed", "The gallery was replaced during the enrolment. Send it again."
        )


def _store_once(
    session: Session, gallery: GalleryRow, subject: SubjectRow, row: SampleRow
) -> SampleRow:
    same_image = session.scalars(select(SampleRow).where(SampleRow.key == row.key)).all()
    for earlier in same_image:
        if not same_place(earlier.box, row.box):
            continue
        if earlier.subject_id == subject.id:
            return earlier
        owner = session.get_one(SubjectRow, earlier.subject_id).name
        raise ConflictError(
            "duplicate_image",
            f"It is already enrolled as {owner!r}. Delete that sample, or merge the two people.",
            {"subject": owner, "sample": earlier.id},
        )
    people.count_samples(gallery, subject, +1)
    row.gallery_id, row.subject_id, row.revision = gallery.id, subject.id, gallery.revision
    session.add(row)
    session.flush()
    return row


@contextmanager
def _naming(upload: Upload, index: int) -> Iterator[None]:
    """Say which of the uploads is at fault."""
    try:
        yield
    except (InputError, ConflictError) as error:
        kind = "Image" if isinstance(upload.content, bytes) else "Vector"
        label = upload.filename or f"{kind} {index + 1}"
        facts = error.facts | {"file": upload.filename, "index": index}
        raise type(error)(error.code, f"{label}: {error.detail}", facts) from error

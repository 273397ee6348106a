"""Adds samples to a person: all of them or none, and each only once."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.checks.photos import DOUBTFUL, Finding, Photo, read_photos
from patchface.errors import InputError
from patchface.models.intake import Stored, same_place, take_in
from patchface.vision import Vision
from patchface.vision.faces import FaceChoice
from patchface_service.errors import ConflictError
from patchface_service.galleries import lookup, people, vetting
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.signatures import is_signed, signature_row, views_of_new
from patchface_service.galleries.subjects import describe_sample
from patchface_service.galleries.uploads import Limits, Upload
from patchface_service.galleries.vetting import Terms
from patchface_service.schemas.galleries import EnrolledSample, Enrolment, Fault, Quality
from patchface_service.storage.tables import GalleryRow, SampleRow, SubjectRow, new_id
from patchface_service.telemetry.metrics import timing


@dataclass(frozen=True, eq=False)
class Arrival:
    index: int
    upload: Upload
    row: SampleRow
    photo: Photo | None  # None for a crop or a vector, which are not checked
    views: bytes | None = None  # of a photo, if there is an embedder


@dataclass(frozen=True)
class Prepared:
    """An enrolment whose faces have been found, and which is not yet stored."""

    gallery: GalleryRow  # as it was then
    name: str
    arrivals: Sequence[Arrival]
    vision: Vision


def prepare(
    live: LiveGalleries,
    vision: Vision,
    limits: Limits,
    gallery_name: str,
    subject_name: str,
    uploads: Sequence[Upload],
    face: FaceChoice = None,
) -> Prepared:
    """Faces are found and embedded before the transaction, which holds up every other writer."""
    name = people.checked_name(subject_name, limits.name_length)
    with live.reading(gallery_name) as (session, gallery):
        lookup.check_writable(gallery)
        subject = people.subject_named(session, gallery, name) if gallery.input == "photo" else None
        own = live.registers.signatures_of(session, gallery, vision, subject)
    photos: list[Photo | InputError] = []
    if gallery.input == "photo":
        with timing("read"):
            photos = read_photos([partial(u.image, gallery) for u in uploads], vision, face, own)
    arrivals = []
    for index, upload in enumerate(uploads):
        with _naming(upload, index):
            photo = photos[index] if photos else None
            if isinstance(photo, InputError):
                raise photo
            stored = photo.stored if photo else _take_in(vision, gallery, upload)
        arrivals.append(Arrival(index, upload, _row(gallery, upload, stored), photo))
    if is_signed(gallery, vision):
        # Asking for the signature first leaves its vector ready for the views.
        faces = [each.photo.face.sample for each in arrivals if each.photo and each.photo.signature]
        views = views_of_new(live.database, vision, subject, faces)
        arrivals = [replace(each, views=own) for each, own in zip(arrivals, views, strict=True)]
    return Prepared(gallery, name, arrivals, vision)


def store(live: LiveGalleries, prepared: Prepared, terms: Terms = vetting.USUAL) -> Enrolment:
    """The checks run in the transaction that stores, so of two that race, one sees the other."""
    before, arrivals, vision = prepared.gallery, prepared.arrivals, prepared.vision
    with (live.reading if terms.dry_run else live.changing)(before.name) as (session, gallery):
        lookup.check_writable(gallery)
        _check_unchanged(gallery, before)
        subject = people.subject_named(session, gallery, prepared.name)
        name = str(subject.name) if subject else prepared.name
        kept: list[SampleRow] = []
        for each in arrivals:
            with _naming(each.upload, each.index):
                kept.append(_earlier(session, subject, each.row, kept) or each.row)
        new = [each for each, row in zip(arrivals, kept, strict=True) if row is each.row]
        photos = {each.index: each.photo for each in new if each.photo}
        found = vetting.findings(live.registers, session, gallery, vision, subject, photos)
        vetting.refuse_unless_forced(session, [each.upload for each in arrivals], found, terms)
        for each in new:
            each.row.added_by = terms.key_id
            each.row.doubtful = DOUBTFUL in found.get(each.index, []) or None
        if not terms.dry_run:
            gallery.vector_length = before.vector_length
            _add(
                session, gallery, subject or people.add_subject(session, gallery, name), new, vision
            )
        samples = [
            _described(each, row, name, gallery, found.get(each.index, []))
            for each, row in zip(arrivals, kept, strict=True)
        ]
    live.keep_up(before.name)
    warnings = [
        Fault(code=warning.code, detail=f"{each.upload.label(each.index)}: {warning.detail}")
        for each, sample in zip(arrivals, samples, strict=True)
        for warning in sample.warnings
    ]
    notice = vision.notice if before.input == "photo" else None
    return Enrolment(
        subject=name, samples=samples, warnings=warnings, dry_run=terms.dry_run, notice=notice
    )


def _take_in(vision: Vision, gallery: GalleryRow, upload: Upload) -> Stored:
    content: bytes | np.ndarray
    if gallery.input == "vector":
        content = upload.vector(gallery)
        gallery.vector_length = len(content)
    else:
        content = upload.image(gallery)
    with timing("read"):
        return take_in(content, gallery.input, vision)


def _row(gallery: GalleryRow, upload: Upload, stored: Stored) -> SampleRow:
    sent = upload.content if isinstance(upload.content, bytes) else stored.data
    return SampleRow(
        id=new_id(),
        created_at=time.time(),
        data=stored.data,
        sha256=hashlib.sha256(sent).hexdigest(),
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


def _earlier(
    session: Session, subject: SubjectRow | None, row: SampleRow, sent_before: Sequence[SampleRow]
) -> SampleRow | None:
    """The person's sample that this one repeats."""
    same_image = session.scalars(select(SampleRow).where(SampleRow.key == row.key)).all()
    for earlier in (*same_image, *sent_before):
        if earlier.key != row.key or not same_place(earlier.box, row.box):
            continue
        if earlier.subject_id in (None, subject and subject.id):
            return earlier
        owner = session.get_one(SubjectRow, earlier.subject_id).name
        raise ConflictError(
            "duplicate_image",
            f"It is already enrolled as {owner!r}. Delete that sample, or merge the two people.",
            {"subject": owner, "sample": earlier.id},
        )
    return None


def _add(
    session: Session, gallery: GalleryRow, subject: SubjectRow, new: list[Arrival], vision: Vision
) -> None:
    first_place = subject.samples
    for row in (each.row for each in new):
        people.count_samples(gallery, subject, +1)
        row.gallery_id, row.subject_id, row.revision = gallery.id, subject.id, gallery.revision
        session.add(row)
    session.flush()
    for place, each in enumerate(new, first_place):
        if each.views and each.photo and (signature := each.photo.signature):
            session.add(signature_row(each.row.id, place, signature.grade, each.views, vision))


def _described(
    arrival: Arrival, row: SampleRow, name: str, gallery: GalleryRow, found: Sequence[Finding]
) -> EnrolledSample:
    return EnrolledSample(
        **dict(describe_sample(row, name, gallery)),
        created=row is arrival.row,
        quality=Quality(**vars(arrival.photo.face.quality)) if arrival.photo else None,
        warnings=[Fault(code=each.code, detail=each.detail) for each in found],
    )


@contextmanager
def _naming(upload: Upload, index: int) -> Iterator[None]:
    try:
        yield
    except (InputError, ConflictError) as error:
        raise upload.blamed(error, index) from error

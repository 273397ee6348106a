"""Each photo is embedded once, and its vectors are kept with it for the checks and every model."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import Session

from patchface.checks.identity import Grade, signature_of
from patchface.ensemble.views import SPOILT_PHOTOS, views_of
from patchface.samples import Sample
from patchface.vision import Vision
from patchface.vision.quality import quality_of
from patchface_service.galleries.samples import load_samples
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, SampleRow, SignatureRow, SubjectRow

PEOPLE_AT_ONCE = 8
STORED_VIEWS = select(SignatureRow.views).where(
    SignatureRow.networks == bindparam("networks"), SignatureRow.id.in_(bindparam("ids"))
)


def is_signed(gallery: GalleryRow, vision: Vision) -> bool:
    """Crops are not: how they are framed for the embedding comes out of a training."""
    return gallery.input == "photo" and not gallery.read_only and vision.embedder is not None


def networks_of(vision: Vision) -> str:
    """The detector counts too, since another one aligns the stored face anew."""
    return f"{vision.detector_name} {vision.embedding_id}"


def signed_by(vision: Vision) -> ColumnElement[bool]:
    return (SignatureRow.id == SampleRow.id) & (SignatureRow.networks == networks_of(vision))


def signature_row(id: str, place: int, grade: Grade, views: bytes, vision: Vision) -> SignatureRow:
    place = min(place, SPOILT_PHOTOS)
    return SignatureRow(id=id, networks=networks_of(vision), place=place, grade=grade, views=views)


def load_views(
    database: Database, vision: Vision, people: Mapping[str, Sequence[str]]
) -> dict[str, list[bytes]]:
    """What is stored for each person's samples, which are given by id."""
    networks = networks_of(vision)
    with database.read() as session:
        return {
            person: list(session.scalars(STORED_VIEWS, {"networks": networks, "ids": ids}))
            for person, ids in people.items()
        }


def views_of_new(
    database: Database, vision: Vision, subject: SubjectRow | None, faces: Sequence[Sample]
) -> list[bytes]:
    """For photos that are about to follow a person's others."""
    if subject is None:
        return views_of(faces, vision)
    own = select(SampleRow.id).filter_by(subject_id=subject.id).order_by(SampleRow.revision)
    with database.read() as session:
        first = {subject.id: session.scalars(own.limit(SPOILT_PHOTOS)).all()}
    earlier = load_samples(database, vision, "photo", first)[0][subject.id].values()
    known = load_views(database, vision, first)[subject.id]
    return views_of([*earlier, *faces], vision, known)[len(earlier) :]


def unsigned(session: Session, vision: Vision, which: ColumnElement[bool]) -> list[str]:
    """Those of the people who have a photo without a signature, or with one for another place."""
    rows = session.execute(
        select(SubjectRow.id, SignatureRow.place)
        .select_from(SubjectRow)
        .join(SampleRow)
        .outerjoin(SignatureRow, signed_by(vision))
        .where(which)
        .order_by(SampleRow.revision)
    )
    places = defaultdict[str, list[int | None]](list)
    for person, place in rows:
        places[person].append(place)
    return [
        person
        for person, own in places.items()
        if any(place != min(index, SPOILT_PHOTOS) for index, place in enumerate(own))
    ]


def sign(database: Database, vision: Vision, people: Collection[str]) -> None:
    """In random order, and passing over whoever is done, so that processes share the work."""
    order = random.sample(list(people), len(people))
    for start in range(0, len(order), PEOPLE_AT_ONCE):
        with database.read() as session:
            due = unsigned(
                session, vision, SubjectRow.id.in_(order[start : start + PEOPLE_AT_ONCE])
            )
        if rows := [row for person in due for row in _signatures_of(database, vision, person)]:
            with database.write() as session:
                for row in rows:
                    if session.scalar(select(SampleRow.id).filter_by(id=row.id)):
                        session.merge(row)


def _signatures_of(database: Database, vision: Vision, person: str) -> list[SignatureRow]:
    """A damaged sample gets one that speaks for nobody, so that it is not tried again."""
    with database.read() as session:
        rows = session.execute(
            select(SampleRow.id, SampleRow.box, SignatureRow.grade, SignatureRow.views)
            .outerjoin(SignatureRow, signed_by(vision))
            .where(SampleRow.subject_id == person)
            .order_by(SampleRow.revision)
        ).all()
    faces = load_samples(database, vision, "photo", {person: [row.id for row in rows]})[0][person]
    grades = {
        row.id: row.grade or _grade(faces[row.id], row.box[3], vision)
        for row in rows
        if row.id in faces
    }
    known = [row.views for row in rows if row.views]
    views = (
        dict(zip(faces, views_of([*faces.values()], vision, known), strict=True)) if faces else {}
    )
    return [
        signature_row(row.id, place, grades.get(row.id, "lost"), views.get(row.id, b""), vision)
        for place, row in enumerate(rows)
    ]


def _grade(face: Sample, height: int, vision: Vision) -> Grade:
    signature = signature_of(face, quality_of(face, height, "photo"), vision)
    assert signature
    return signature.grade

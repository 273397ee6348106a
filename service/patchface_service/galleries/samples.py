"""Turns stored samples back into the arrays that a model is built from."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Row, bindparam, select, true
from sqlalchemy.orm import Session

from patchface.errors import InputError
from patchface.models.intake import StoredVector, sample_of
from patchface.samples import InputKind, Sample
from patchface.vision import StoredFace, Vision
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, SampleRow, SubjectRow

log = logging.getLogger(__name__)
SAMPLES_A_READ = 200
STORED = select(
    SampleRow.id, SampleRow.key, SampleRow.detector, SampleRow.box, SampleRow.sha256, SampleRow.data
).where(SampleRow.id.in_(bindparam("ids")))


def doubtful_in(gallery_id: str) -> ColumnElement[bool]:
    return (SampleRow.gallery_id == gallery_id) & (SampleRow.doubtful == true())


def changed_since(gallery: GalleryRow, revision: int) -> ColumnElement[bool]:
    return (SubjectRow.gallery_id == gallery.id) & (SubjectRow.revision > revision)


def resampled_since(gallery: GalleryRow, revision: int) -> ColumnElement[bool]:
    """The people who have gained or lost a sample."""
    return changed_since(gallery, revision) & (SubjectRow.samples_revision > revision)


def names_of(session: Session, which: ColumnElement[bool]) -> dict[str, str | None]:
    """By id. People who have gone have no name."""
    rows = session.execute(select(SubjectRow.id, SubjectRow.name).where(which))
    return {row.id: row.name for row in rows}


def sample_ids_of(session: Session, which: ColumnElement[bool]) -> dict[str, list[str]]:
    """By subject id, in the order of their enrolment."""
    rows = session.execute(
        select(SubjectRow.id, SampleRow.id)
        .outerjoin(SampleRow)
        .where(which)
        .order_by(SampleRow.revision)
    )
    people = defaultdict[str, list[str]](list)
    for subject_id, sample_id in rows:
        people[subject_id] += [sample_id] if sample_id else []
    return dict(people)


def load_samples(
    database: Database, vision: Vision, input: InputKind, people: Mapping[str, Sequence[str]]
) -> tuple[dict[str, dict[str, Sample]], list[str]]:
    """Each person's samples by id, less any erased since, and the ids of the damaged ones."""
    wanted = [sample_id for sample_ids in people.values() for sample_id in sample_ids]
    loaded: dict[str, Sample] = {}
    damaged = []
    for start in range(0, len(wanted), SAMPLES_A_READ):
        with database.read() as session:
            rows = session.execute(STORED, {"ids": wanted[start : start + SAMPLES_A_READ]}).all()
        for row in rows:
            try:
                loaded[row.id] = _as_sample(row, vision, input)
            except InputError:
                damaged.append(row.id)
                log.warning(damage_warning(row.id))
    samples = {
        subject_id: {id: loaded[id] for id in sample_ids if id in loaded}
        for subject_id, sample_ids in people.items()
    }
    return samples, damaged


def damage_warning(sample_id: str) -> str:
    return (
        f"The stored sample {sample_id} is damaged, so it was left out. Delete it with "
        f"DELETE /samples/{sample_id}, and enrol it again."
    )


def _as_sample(row: Row, vision: Vision, input: InputKind) -> Sample:
    if row.box is None:
        if hashlib.sha256(row.data).hexdigest() != row.sha256:
            raise InputError("invalid_vector", "The vector is not the one that was enrolled.")
        return sample_of(StoredVector(row.data, row.key), input, vision)
    x, y, width, height = row.box
    stored = StoredFace(row.data, row.key, row.detector, (x, y, width, height))
    return sample_of(stored, input, vision)

"""Turns stored samples back into the arrays that a model is built from."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session, undefer

from patchface.errors import InputError
from patchface.models.intake import StoredVector, sample_of
from patchface.samples import InputKind, Sample
from patchface.vision import StoredFace, Vision
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, SampleRow, SubjectRow

log = logging.getLogger(__name__)
SAMPLES_A_READ = 200


def doubtful_in(gallery_id: str) -> ColumnElement[bool]:
    return (SampleRow.gallery_id == gallery_id) & (SampleRow.doubtful == true())


def names_since(session: Session, gallery: GalleryRow, revision: int) -> dict[str, str | None]:
    """By id, the people who have changed after a revision. Those who have gone have no name."""
    changed = (SubjectRow.gallery_id == gallery.id) & (SubjectRow.revision > revision)
    return {
        id: name
        for id, name in session.execute(select(SubjectRow.id, SubjectRow.name).where(changed))
    }


def sample_ids_since(session: Session, gallery: GalleryRow, revision: int) -> dict[str, list[str]]:
    """By subject id, all the samples of each person whose samples changed after a revision."""
    rows = session.execute(
        select(SubjectRow.id, SampleRow.id)
        .outerjoin(SampleRow)
        .where(SubjectRow.gallery_id == gallery.id)
        .where(SubjectRow.revision > revision, SubjectRow.samples_revision > revision)
        .order_by(SampleRow.revision)
    )
    people = defaultdict[str, list[str]](list)
    for subject_id, sample_id in rows:
        people[subject_id] += [sample_id] if sample_id else []
    return dict(people)


def load_samples(
    database: Database, vision: Vision, input: InputKind, people: Mapping[str, Sequence[str]]
) -> tuple[dict[str, dict[str, Sample]], list[str]]:
    """Each person's samples by id, less any erased since, and a warning for each damaged one."""
    wanted = [sample_id for sample_ids in people.values() for sample_id in sample_ids]
    loaded: dict[str, Sample] = {}
    warnings = []
    for start in range(0, len(wanted), SAMPLES_A_READ):
        batch = SampleRow.id.in_(wanted[start : start + SAMPLES_A_READ])
        with database.read() as session:
            rows = session.scalars(
                select(SampleRow).where(batch).options(undefer(SampleRow.data))
            ).all()
        for row in rows:
            try:
                loaded[row.id] = _as_sample(row, vision, input)
            except InputError:
                warnings.append(
                    f"The stored sample {row.id} is damaged, so it was left out. Delete it with "
                    f"DELETE /samples/{row.id}, and enrol it again."
                )
                log.warning(warnings[-1])
    samples = {
        subject_id: {id: loaded[id] for id in sample_ids if id in loaded}
        for subject_id, sample_ids in people.items()
    }
    return samples, warnings


def _as_sample(row: SampleRow, vision: Vision, input: InputKind) -> Sample:
    if row.box is None:
        if hashlib.sha256(row.data).hexdigest() != row.sha256:
            raise InputError("invalid_vector", "The vector is not the one that was enrolled.")
        return sample_of(StoredVector(row.data, row.key), input, vision)
    x, y, width, height = row.box
    stored = StoredFace(row.data, row.key, row.detector, (x, y, width, height))
    return sample_of(stored, input, vision)

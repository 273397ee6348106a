"""Puts wrong samples right: moves one to its true person, or erases several at once."""

from collections.abc import Sequence

from sqlalchemy import func, select

from patchface_service.galleries import lookup, people
from patchface_service.galleries.erasure.deletion import erase_samples, mark_what_was_built
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.subjects import describe_sample, find_sample
from patchface_service.schemas.galleries import Sample
from patchface_service.storage.tables import SampleRow, SubjectRow


def move_sample(
    live: LiveGalleries, gallery_name: str, sample_id: str, name: str, *, max_length: int
) -> Sample:
    """Whoever says whose a sample is has ended any doubt, even if it stays where it was."""
    name = people.checked_name(name, max_length)
    with live.changing(gallery_name) as (session, gallery):
        row = find_sample(session, gallery, sample_id)
        source = session.get_one(SubjectRow, row.subject_id)
        target = people.subject_named(session, gallery, name)
        target = target or people.add_subject(session, gallery, name)
        row.subject_id, row.doubtful = target.id, None
        if target is source:
            people.count_samples(gallery, source, 0)
        else:
            people.count_samples(gallery, source, -1)
            people.count_samples(gallery, target, +1)
            # Erasure finds a person's models by their samples. It would miss those that know them
            # by this one alone, so they go now.
            oldest = select(func.min(SampleRow.revision)).filter_by(subject_id=source.id)
            mark_what_was_built(session, gallery, row.revision, before=session.scalar(oldest))
            if not source.samples:
                people.remove_subject(gallery, source)
        return describe_sample(row, str(target.name), gallery)


def delete_samples(live: LiveGalleries, gallery_name: str, ids: Sequence[str]) -> list[Sample]:
    """Those that were there. Any other id is passed over."""
    with live.changing(gallery_name) as (session, gallery):
        found = (lookup.row_by_id(session, SampleRow, id) for id in dict.fromkeys(ids))
        rows = [row for row in found if row and row.gallery_id == gallery.id]
        samples = [
            describe_sample(row, str(session.get_one(SubjectRow, row.subject_id).name), gallery)
            for row in rows
        ]
        erase_samples(session, gallery, rows)
    return samples

"""Names, finds and counts a gallery's people, inside a transaction."""

import hashlib
import time
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.errors import InputError
from patchface.names import check_name, name_key, normalise_name
from patchface_service.errors import ConflictError, NotFoundError
from patchface_service.storage.tables import GalleryRow, SubjectRow


def checked_name(text: str, max_length: int) -> str:
    name = normalise_name(text)
    if not name:
        raise InputError("invalid_name", "The person's name is missing. Send it as `subject`.")
    if len(name) > max_length:
        raise InputError(
            "name_too_long", f"The name has {len(name)} characters; the limit is {max_length}."
        )
    return check_name(name)


def lookup_key(gallery: GalleryRow, text: str) -> str:
    return hashlib.sha256(f"{gallery.id}{text}".encode(errors="surrogatepass")).hexdigest()


def spelling_of(name: str, enrolled: Collection[str]) -> str | None:
    """Which of the enrolled names is meant. Case and invisible characters only break a tie."""
    if (name := normalise_name(name)) in enrolled:
        return name
    key = name_key(name)
    alike = [each for each in enrolled if name_key(each) == key]
    if len(alike) > 1:
        raise ConflictError(
            "ambiguous_name",
            "Several people's names differ from that one only by case or invisible characters. "
            "Spell it exactly as GET /subjects does, and rename or merge them.",
        )
    return alike[0] if alike else None


def subject_named(session: Session, gallery: GalleryRow, name: str) -> SubjectRow | None:
    alike = select(SubjectRow).filter_by(loose_key=lookup_key(gallery, name_key(name)))
    by_name = {str(subject.name): subject for subject in session.scalars(alike)}
    spelling = spelling_of(name, by_name)
    return None if spelling is None else by_name[spelling]


def find_subject(session: Session, gallery: GalleryRow, name: str) -> SubjectRow:
    if subject := subject_named(session, gallery, name):
        return subject
    raise unknown_subject(gallery.name)


def add_subject(session: Session, gallery: GalleryRow, name: str) -> SubjectRow:
    subject = SubjectRow(gallery_id=gallery.id)
    gallery.people += 1
    set_name(gallery, subject, name)
    session.add(subject)
    session.flush()
    return subject


def set_name(gallery: GalleryRow, subject: SubjectRow, name: str) -> None:
    subject.name, subject.key = name, lookup_key(gallery, name)
    subject.loose_key = lookup_key(gallery, name_key(name))
    _raise_revision(gallery, subject)


def remove_subject(gallery: GalleryRow, subject: SubjectRow) -> None:
    """For a person whose samples have all been erased or moved."""
    subject.name = subject.key = subject.loose_key = None
    gallery.people -= 1
    _raise_revision(gallery, subject)


def count_samples(gallery: GalleryRow, subject: SubjectRow, change: int) -> None:
    """Note that the person gained or lost samples, so that their block is rebuilt."""
    subject.samples += change
    gallery.samples += change
    gallery.changes += abs(change)
    gallery.changed_at = time.time()
    _raise_revision(gallery, subject)
    subject.samples_revision = gallery.revision


def _raise_revision(gallery: GalleryRow, subject: SubjectRow) -> None:
    gallery.revision += 1
    subject.revision = gallery.revision


def unknown_subject(gallery: str) -> NotFoundError:
    return NotFoundError(
        "unknown_subject",
        f"Nobody of that name is in the gallery {gallery!r}. GET /subjects lists who is.",
    )

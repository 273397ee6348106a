"""The checks at sign-up: what they find in a gallery, and what a caller may force and be told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from patchface.checks.photos import Finding, Photo, identity_findings
from patchface.errors import InputError, PatchfaceError
from patchface.vision import Vision
from patchface_service.errors import ConflictError
from patchface_service.galleries.registers import Registers
from patchface_service.galleries.uploads import Upload
from patchface_service.storage.tables import GalleryRow, SubjectRow

WAYS_FORWARD = {
    "poor_quality": "To enrol it all the same, set `force`.",
    "already_enrolled": "Enrol it under that name or, for a twin, set `force`.",
    "different_person": "Check the name. If it is right, an admin may set `force`.",
}


@dataclass(frozen=True)
class Terms:
    """What a caller asks for, and what their key allows. Without keys, everything is allowed."""

    force: bool = False
    dry_run: bool = False
    key_id: str | None = None
    is_admin: bool = True
    may_identify: bool = True

    def passes(self, finding: Finding) -> bool:
        forced = self.force and (self.is_admin or finding.code != "different_person")
        return forced or not finding.refuses


USUAL = Terms()


def findings(
    registers: Registers,
    session: Session,
    gallery: GalleryRow,
    vision: Vision,
    subject: SubjectRow | None,
    photos: Mapping[int, Photo],
) -> dict[int, list[Finding]]:
    """For each photo, against the gallery as the session sees it."""
    found = {index: list(photo.findings) for index, photo in photos.items()}
    if faces := {index: photo.signature for index, photo in photos.items() if photo.signature}:
        with registers.current(session, gallery, vision) as register:
            each = identity_findings([*faces.values()], subject.id if subject else None, register)
        for index, more in zip(faces, each, strict=True):
            found[index] += more
    return found


def refuse_unless_forced(
    session: Session, uploads: Sequence[Upload], found: Mapping[int, list[Finding]], terms: Terms
) -> None:
    """Raises the first refusal. Its `refused` lists all, so that the rest can be sent again."""
    errors = [
        uploads[index].blamed(_as_error(session, refusal, terms), index)
        for index, each in found.items()
        if (refusal := next((finding for finding in each if not terms.passes(finding)), None))
    ]
    if errors:
        errors[0].facts["refused"] = [
            {"index": error.facts["index"], "code": error.code, "detail": error.detail}
            for error in errors
        ]
        raise errors[0]


def _as_error(session: Session, finding: Finding, terms: Terms) -> PatchfaceError:
    cause = finding.detail
    facts: dict[str, Any] = {}
    if finding.owner:
        owner = session.get(SubjectRow, finding.owner) if terms.may_identify else None
        facts = {"subject": owner.name} if owner and owner.name else {}
        under = f"as {facts['subject']!r}" if facts else "under another name"
        cause = f"The face is already enrolled {under}."
    kind = InputError if finding.code == "poor_quality" else ConflictError
    return kind(finding.code, f"{cause} {WAYS_FORWARD[finding.code]}", facts)

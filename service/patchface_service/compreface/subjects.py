"""Subjects, which CompreFace lets exist before their first example."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Body
from sqlalchemy import select

from patchface_service.api.common import TheService
from patchface_service.compreface.protocol import ComprefaceRoute, KeyGallery
from patchface_service.errors import ConflictError
from patchface_service.galleries import roster, subjects
from patchface_service.galleries.erasure import erase_subject
from patchface_service.service import Service
from patchface_service.storage.tables import PRESENT, SubjectRow

router = APIRouter(route_class=ComprefaceRoute)
NewName = Annotated[str, Body(embed=True)]


class Erased(NamedTuple):
    people: int
    samples: int


@router.get("/subjects")
def list_subjects(service: TheService, gallery: KeyGallery) -> dict[str, list[str]]:
    return {"subjects": [each.name for each in subjects.list_subjects(service, gallery).subjects]}


@router.post("/subjects", status_code=201)
def add_subject(service: TheService, gallery: KeyGallery, subject: NewName) -> dict[str, str]:
    name = roster.checked_name(subject, service.settings.max_name_length)
    with service.changing(gallery) as (session, row):
        roster.check_writable(row)
        if roster.subject_named(session, row, name):
            raise ConflictError("subject_exists", "Somebody has that name already.")
        roster.add_subject(session, row, name)
    return {"subject": name}


@router.put("/subjects/{name:path}")
def rename_subject(
    service: TheService, gallery: KeyGallery, name: str, subject: NewName
) -> dict[str, bool]:
    subjects.rename_subject(service, gallery, name, subject, merge=True)
    return {"updated": True}


@router.delete("/subjects/{name:path}")
def delete_subject(service: TheService, gallery: KeyGallery, name: str) -> dict[str, str]:
    subjects.delete_subject(service, gallery, name)
    return {"subject": name}


@router.delete("/subjects")
def delete_subjects(service: TheService, gallery: KeyGallery) -> dict[str, int]:
    return {"deleted": erase_everyone(service, gallery).people}


def erase_everyone(service: Service, gallery_name: str) -> Erased:
    """The gallery itself stays, and with it the keys that are tied to it."""
    with service.changing(gallery_name) as (session, gallery):
        roster.check_writable(gallery)
        erased = Erased(gallery.people, gallery.samples)
        everyone = select(SubjectRow).filter_by(gallery_id=gallery.id).where(PRESENT)
        for subject in session.scalars(everyone).all():
            erase_subject(session, gallery, subject)
    return erased

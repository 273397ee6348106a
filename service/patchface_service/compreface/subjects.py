"""Subjects, which CompreFace lets exist before their first example."""

from typing import Annotated

from fastapi import APIRouter, Body

from patchface_service.api.common import TheService
from patchface_service.compreface.protocol import KeyGallery
from patchface_service.galleries import subjects
from patchface_service.schemas.galleries import Text

router = APIRouter()
NewName = Annotated[Text, Body(embed=True)]


@router.get("/subjects")
def list_subjects(service: TheService, gallery: KeyGallery) -> dict[str, list[str]]:
    return {
        "subjects": [each.name for each in subjects.list_subjects(service.live, gallery).subjects]
    }


@router.post("/subjects", status_code=201)
def add_subject(service: TheService, gallery: KeyGallery, subject: NewName) -> dict[str, str]:
    added = subjects.add_subject(
        service.live, gallery, subject, max_length=service.limits.name_length
    )
    return {"subject": added.name}


@router.put("/subjects/{name:path}")
def rename_subject(
    service: TheService, gallery: KeyGallery, name: str, subject: NewName
) -> dict[str, bool]:
    subjects.rename_subject(
        service.live, gallery, name, subject, max_length=service.limits.name_length, merge=True
    )
    return {"updated": True}


@router.delete("/subjects/{name:path}")
def delete_subject(service: TheService, gallery: KeyGallery, name: str) -> dict[str, str]:
    subjects.delete_subject(service.live, gallery, name)
    return {"subject": name}


@router.delete("/subjects")
def delete_subjects(service: TheService, gallery: KeyGallery) -> dict[str, int]:
    return {"deleted": subjects.delete_everyone(service.live, gallery).people}

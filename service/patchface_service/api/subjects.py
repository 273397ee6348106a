"""Routes on people and their samples.

A name may hold slashes, so it takes the whole rest of the path, and samples have their own routes.
"""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import Field

from patchface_service.api.common import GalleryName, Page, TheService, binary
from patchface_service.galleries import corrections, subjects
from patchface_service.schemas.galleries import (
    DEFAULT_GALLERY,
    MoveRequest,
    RenameRequest,
    Sample,
    SampleList,
    Subject,
    SubjectList,
)

router = APIRouter(tags=["people"])
Name = Annotated[str, Path(description="Percent-encoded", examples=["ada"])]


class SamplePage(Page):
    subject: str | None = None
    doubtful: bool = Field(default=False, description="Only those that were doubted at sign-up")


@router.get("/subjects")
def list_subjects(service: TheService, page: Annotated[Page, Query()]) -> SubjectList:
    return subjects.list_subjects(service.live, page.gallery, page.offset, page.limit)


@router.get("/subjects/{name:path}")
def get_subject(service: TheService, name: Name, gallery: GalleryName = DEFAULT_GALLERY) -> Subject:
    return subjects.get_subject(service.live, gallery, name)


@router.patch("/subjects/{name:path}")
def rename_subject(
    service: TheService, name: Name, body: RenameRequest, gallery: GalleryName = DEFAULT_GALLERY
) -> Subject:
    """Rename a person, or merge them into another."""
    return subjects.rename_subject(
        service.live,
        gallery,
        name,
        body.name,
        max_length=service.limits.name_length,
        merge=body.merge,
    )


@router.delete("/subjects/{name:path}", status_code=204)
def delete_subject(service: TheService, name: Name, gallery: GalleryName = DEFAULT_GALLERY) -> None:
    """Erase a person. They are never matched again, by any of the gallery's models."""
    subjects.delete_subject(service.live, gallery, name)


@router.get("/samples")
def list_samples(service: TheService, page: Annotated[SamplePage, Query()]) -> SampleList:
    return subjects.list_samples(
        service.live,
        page.gallery,
        page.subject,
        page.offset,
        page.limit,
        only_doubtful=page.doubtful,
    )


@router.get("/samples/{id}")
def get_sample(service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY) -> Sample:
    return subjects.get_sample(service.live, gallery, id)


@router.get("/samples/{id}/image", response_class=Response, responses=binary("image/png"))
def get_sample_image(
    service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY
) -> Response:
    """The face as it is stored."""
    image = subjects.sample_image(service.live, gallery, id)
    return Response(image, media_type="image/png", headers={"Cache-Control": "no-store"})


@router.patch("/samples/{id}")
def move_sample(
    service: TheService, id: str, body: MoveRequest, gallery: GalleryName = DEFAULT_GALLERY
) -> Sample:
    """Move a sample to another person, or confirm a doubtful one by naming its own."""
    most = service.limits.name_length
    return corrections.move_sample(service.live, gallery, id, body.subject, max_length=most)


@router.delete("/samples/{id}", status_code=204)
def delete_sample(service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY) -> None:
    """Erase a sample. A person goes with their last one."""
    subjects.delete_sample(service.live, gallery, id)

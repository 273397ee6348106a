"""Downloads examples, and deletes several at once."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from pydantic import Field

from patchface_service.api.common import TheService, tied_gallery
from patchface_service.compreface.protocol import KeyGallery
from patchface_service.galleries import corrections, subjects
from patchface_service.guards.rules import COMPREFACE
from patchface_service.schemas.galleries import DEFAULT_GALLERY

router = APIRouter()


@router.get(COMPREFACE + "/faces/{id}/img")
def download(service: TheService, gallery: KeyGallery, id: str) -> Response:
    image = subjects.sample_image(service.live, gallery, id)
    return Response(image, media_type="image/png", headers={"Cache-Control": "no-store"})


@router.get("/api/v1/static/{api_key}/images/{id}")
def download_by_link(request: Request, service: TheService, id: str) -> Response:
    return download(service, tied_gallery(request) or DEFAULT_GALLERY, id)


@router.post(COMPREFACE + "/faces/delete")
def delete_several(
    service: TheService,
    gallery: KeyGallery,
    ids: Annotated[list[str], Field(fail_fast=True), Body()],
) -> list[dict[str, str]]:
    deleted = corrections.delete_samples(service.live, gallery, ids)
    return [{"image_id": sample.id, "subject": sample.subject} for sample in deleted]

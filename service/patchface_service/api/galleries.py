"""Routes on galleries."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from patchface_service.api.common import GALLERY_NAME, TheService
from patchface_service.api.schemas.galleries import Gallery, GalleryList, GalleryRequest
from patchface_service.galleries import catalogue

router = APIRouter(tags=["galleries"])
Name = Annotated[str, Path(pattern=GALLERY_NAME, examples=["default"])]


@router.get("/galleries")
def list_galleries(service: TheService) -> GalleryList:
    return GalleryList(galleries=catalogue.list_galleries(service))


@router.put("/galleries/{name}", responses={201: {"model": Gallery, "description": "Created"}})
def put_gallery(
    service: TheService, name: Name, response: Response, body: GalleryRequest | None = None
) -> Gallery:
    """Create a gallery, or change the input of an empty one."""
    if catalogue.put_gallery(service, name, (body or GalleryRequest()).input):
        response.status_code = 201
    return catalogue.get_gallery(service, name)


@router.get("/galleries/{name}")
def get_gallery(service: TheService, name: Name) -> Gallery:
    return catalogue.get_gallery(service, name)


@router.delete("/galleries/{name}", status_code=204)
def delete_gallery(service: TheService, name: Name) -> None:
    """Erase the gallery with its people and models. `default` stays, empty."""
    catalogue.delete_gallery(service, name)

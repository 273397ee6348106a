"""Routes on galleries."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from patchface_service.api.common import TheService, tied_gallery
from patchface_service.galleries import catalogue
from patchface_service.schemas.galleries import (
    GALLERY_NAME,
    Gallery,
    GalleryList,
    GalleryRequest,
)

router = APIRouter(tags=["galleries"])
Name = Annotated[str, Path(pattern=GALLERY_NAME, examples=["default"])]


@router.get("/galleries")
def list_galleries(request: Request, service: TheService) -> GalleryList:
    """A key that is tied to a gallery sees only that one."""
    galleries, tied = catalogue.list_galleries(service.live), tied_gallery(request)
    return GalleryList(galleries=[each for each in galleries if tied in (None, each.name)])


@router.put("/galleries/{name}", responses={201: {"model": Gallery, "description": "Created"}})
def put_gallery(
    service: TheService, name: Name, response: Response, body: GalleryRequest | None = None
) -> Gallery:
    """Create a gallery, or change the input of an empty one."""
    if catalogue.put_gallery(service.live, name, (body or GalleryRequest()).input):
        response.status_code = 201
    return catalogue.get_gallery(service.live, name)


@router.get("/galleries/{name}")
def get_gallery(service: TheService, name: Name) -> Gallery:
    return catalogue.get_gallery(service.live, name)


@router.delete("/galleries/{name}", status_code=204)
def delete_gallery(service: TheService, name: Name) -> None:
    """Erase the gallery with its people, models and keys. `default` stays, empty, with its keys."""
    catalogue.delete_gallery(service.live, name)
    service.keys.poll_keys()

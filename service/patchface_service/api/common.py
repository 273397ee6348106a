"""Parameters that many routes share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from patchface_service.api.service import Service
from patchface_service.schemas.galleries import DEFAULT_GALLERY, GALLERY_NAME

LARGEST_COUNT = 2**31 - 1


async def _service_of(request: Request) -> Service:
    return request.app.state.service


def tied_gallery(request: Request) -> str | None:
    """The only gallery that the caller's key works on, if it is tied to one."""
    key = request.scope["key"]
    return key.gallery if key else None


class InGallery(BaseModel):
    gallery: str = Field(default=DEFAULT_GALLERY, pattern=GALLERY_NAME)


class Page(InGallery):
    offset: int = Field(default=0, ge=0, le=LARGEST_COUNT)
    limit: int | None = Field(default=None, ge=1, le=LARGEST_COUNT, description="By default, all")


TheService = Annotated[Service, Depends(_service_of)]
GalleryName = Annotated[str, Query(pattern=GALLERY_NAME)]


def binary(media_type: str) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI answer of a route that returns a file."""
    return {200: {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}}

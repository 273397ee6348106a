"""How CompreFace names a gallery, carries an image, and words an error."""

import sys
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Depends, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from starlette.formparsers import MultiPartException

from patchface.errors import InputError, PatchfaceError
from patchface_service.api.bodies import InMemoryParser, decode_base64
from patchface_service.api.common import TheService, tied_gallery
from patchface_service.api.problems import invalid_request
from patchface_service.errors import status_of
from patchface_service.galleries.uploads import Upload
from patchface_service.guards.admission import check_json_size
from patchface_service.schemas.galleries import DEFAULT_GALLERY

# Our code: CompreFace's status and code.
ERRORS = {
    "unknown_key": (404, 10),
    "unknown_gallery": (404, 10),
    "missing_key": (400, 20),
    "invalid_image": (400, 21),
    "invalid_base64": (400, 21),
    "no_face": (400, 28),
    "face_too_small": (400, 28),
    "several_faces": (400, 31),
    "invalid_name": (400, 33),
    "invalid_request": (400, 33),
    "no_image": (400, 34),
    "unknown_subject": (404, 42),
    "subject_exists": (400, 43),
    "unknown_sample": (404, 44),
}
UNDEFINED = 0


class ComprefaceRoute(APIRoute):
    """Answers errors as `{"message", "code"}`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def translated(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                return error_response(invalid_request(error.errors()))
            except PatchfaceError as error:
                return error_response(error)

        return translated


def error_response(error: PatchfaceError) -> Response:
    ours = status_of(error)
    status, code = ERRORS.get(error.code, (400 if ours == 422 else ours, UNDEFINED))
    headers = {"Retry-After": "1"} if status == 503 else {}
    return JSONResponse({"message": error.detail, "code": code}, status, headers)


async def _gallery_of_key(
    request: Request, x_api_key: Annotated[str | None, Header()] = None
) -> str:
    if not x_api_key:
        raise InputError("missing_key", "The header x-api-key is missing.")
    return tied_gallery(request) or DEFAULT_GALLERY


class _JsonImage(BaseModel):
    file: str


def _read_json(content: bytes) -> Upload:
    check_json_size(content)
    return Upload(decode_base64(_JsonImage.model_validate_json(content).file))


async def _sent_image(request: Request, service: TheService) -> Upload:
    """The multipart part `file`, or JSON `file` in base64."""
    try:
        if not request.headers.get("content-type", "").lower().startswith("multipart/"):
            return await service.run(_read_json, await request.body())
        parser = InMemoryParser(request.headers, request.stream(), max_part_size=sys.maxsize)
        part = (await parser.parse())["file"]
    except (KeyError, MultiPartException, ValidationError) as error:
        raise InputError(
            "no_image", "There is no image. Send a multipart `file`, or JSON `file` in base64."
        ) from error
    if isinstance(part, str):
        return Upload(decode_base64(part))
    with part.file:
        return Upload(part.file.read(), part.filename)


KeyGallery = Annotated[str, Depends(_gallery_of_key)]
SentImage = Annotated[Upload, Depends(_sent_image)]

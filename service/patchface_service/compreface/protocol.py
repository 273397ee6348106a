"""How CompreFace names a gallery, carries an image, and words an error."""

import json
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, TypeAdapter, ValidationError

from patchface.errors import InputError
from patchface_service.api import fields
from patchface_service.api.common import tied_gallery
from patchface_service.api.problems import invalid_request
from patchface_service.api.service import Service
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas.galleries import DEFAULT_GALLERY

Options = TypeVar("Options", bound=BaseModel)
SERVICES = "/api/v1/"
# Our code: CompreFace's status and code.
ERRORS = {
    "unknown_key": (404, 10),
    "unknown_gallery": (404, 10),
    "missing_key": (400, 20),
    "invalid_image": (400, 21),
    "invalid_base64": (400, 21),
    "no_face": (400, 28),
    "poor_quality": (400, 28),
    "several_faces": (400, 31),
    "invalid_name": (400, 33),
    "invalid_request": (400, 33),
    "no_image": (400, 34),
    "invalid_multipart": (400, 34),
    "unknown_subject": (404, 42),
    "subject_exists": (400, 43),
    "unknown_sample": (404, 44),
}
UNDEFINED = 0
JSON_OBJECT = TypeAdapter(dict[str, Any])
SCALARS = TypeAdapter(dict[str, str | int | float])
KEPT_HEADERS = ("retry-after", "allow")


def in_callers_terms(problem: Response, path: str) -> Response:
    """Under CompreFace's paths, problem details become `{"message", "code"}`."""
    if not path.startswith(SERVICES):
        return problem
    ours, details = problem.status_code, json.loads(bytes(problem.body))
    status, code = ERRORS.get(details["code"], (400 if ours == 422 else ours, UNDEFINED))
    headers = {name: problem.headers[name] for name in KEPT_HEADERS if name in problem.headers}
    return JSONResponse({"message": details["detail"], "code": code}, status, headers)


async def _gallery_of_key(
    request: Request, x_api_key: Annotated[str | None, Header()] = None
) -> str:
    if not x_api_key:
        raise InputError("missing_key", "The header x-api-key is missing.")
    return tied_gallery(request) or DEFAULT_GALLERY


KeyGallery = Annotated[str, Depends(_gallery_of_key)]


async def read_request(
    request: Request, service: Service, schema: type[Options], *images: str
) -> tuple[list[Upload], Options]:
    """The named images, and the options from the query and the body. Unknown ones are ignored."""
    sent = await fields.read_body(request, service, "file")
    if isinstance(sent, fields.Json):
        sent = await service.run(_json_fields, sent.content, [*images, *schema.model_fields])
    given = fields.query_options(request)
    given += [(field.name, field.text()) for field in sent if field.name in schema.model_fields]
    known = [(name, text) for name, text in given if name in schema.model_fields]
    try:
        options = schema.model_validate(fields.given_once(known))
    except ValidationError as error:
        raise invalid_request(error.errors()) from error
    by_name = {field.name: field for field in reversed(sent)}
    for name in images:
        if name not in by_name:
            raise InputError(
                "no_image",
                f"There is no image. Send a multipart `{name}`, or JSON `{name}` in base64.",
            )
    return [by_name[name].upload() for name in images], options


async def read_image(
    request: Request, service: Service, schema: type[Options]
) -> tuple[Upload, Options]:
    (image,), options = await read_request(request, service, schema, "file")
    return image, options


def _json_fields(content: bytes, names: list[str]) -> list[fields.Field]:
    fields.check_json(content, names)
    try:
        sent = JSON_OBJECT.validate_json(content)
        known = SCALARS.validate_python({name: sent[name] for name in names if name in sent})
    except ValidationError as error:
        raise invalid_request(error.errors()) from error
    return [fields.Field(name, str(value).encode()) for name, value in known.items()]

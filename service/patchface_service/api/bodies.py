"""Reads images and vectors from a request, as multipart parts or as JSON."""

import base64
import sys
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from patchface.errors import InputError, LimitError
from patchface_service.api.problems import invalid_request
from patchface_service.api.service import Service
from patchface_service.galleries.uploads import Upload
from patchface_service.guards.admission import check_json_size
from patchface_service.schemas.faces import ManyProbes, OneProbe

Body = TypeVar("Body", bound=OneProbe)
IMAGE_PARTS = ("image", "images")
INLINE_JSON_BYTES = 256 * 1024


@dataclass(frozen=True)
class Submission(Generic[Body]):
    uploads: list[Upload]
    options: Body  # from the body, or else from the query


class InMemoryParser(MultiPartParser):
    """Faces never reach a temporary file, where erasure could not find them."""

    spool_max_size = sys.maxsize


async def read_submission(
    request: Request, service: Service, schema: type[Body], query: BaseModel
) -> Submission[Body]:
    try:
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            body, uploads = await _read_multipart(request, schema)
        else:
            content = await request.body() or b"{}"
            if len(content) > INLINE_JSON_BYTES:
                body, uploads = await service.run(_read_json, content, schema)
            else:
                body, uploads = _read_json(content, schema)
    except ValidationError as error:
        raise invalid_request(error.errors()) from error
    _check_count(
        len(uploads), service.settings.max_images if isinstance(body, ManyProbes) else None
    )
    inherited = query.model_fields_set & schema.model_fields.keys() - body.model_fields_set
    options = body.model_copy(update={name: getattr(query, name) for name in inherited})
    return Submission(uploads, options)


def documented(schema: type[OneProbe]) -> dict[str, Any]:
    """The OpenAPI request body of a route that calls `read_submission`."""
    as_json = schema.model_json_schema()
    options = as_json["properties"].keys() - ManyProbes.model_fields.keys()
    file = {"type": "string", "format": "binary"}
    image = {"type": "array", "items": file} if issubclass(schema, ManyProbes) else file
    parts = {"image": image} | {name: as_json["properties"][name] for name in sorted(options)}
    as_form = {"type": "object", "properties": parts, "required": ["image"]}
    example = {"subject": "ada"} if "subject" in options else {}
    content = {
        "multipart/form-data": {"schema": as_form},
        "application/json": {"schema": as_json, "example": example | {"vector": [0.2, 0.7, 0.1]}},
    }
    return {"requestBody": {"required": True, "content": content}}


def decode_base64(text: str) -> bytes:
    if text.lstrip().startswith("data:"):
        text = text.partition(",")[2]
    try:
        # Line breaks, the URL-safe alphabet and missing padding are all in common use.
        bare = "".join(text.split()).rstrip("=")
        return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars="-_", validate=True)
    except ValueError as error:
        raise InputError(
            "invalid_base64",
            "The image is neither a file nor base64. Send the file itself (curl -F image=@FILE): "
            "the service does not fetch paths or URLs.",
        ) from error


async def _read_multipart(request: Request, schema: type[Body]) -> tuple[Body, list[Upload]]:
    parser = InMemoryParser(request.headers, request.stream(), max_part_size=sys.maxsize)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise InputError("invalid_multipart", f"The form is unreadable: {error.message}") from error
    fields, uploads = {}, []
    for name, part in form.multi_items():
        if isinstance(part, UploadFile):
            with part.file:
                content = part.file.read()
            if name not in IMAGE_PARTS:
                raise InputError(
                    "no_image", f"A file must be in a part named `image`, not {name!r}."
                )
            uploads.append(Upload(content, part.filename))
        elif name in IMAGE_PARTS:
            uploads.append(Upload(decode_base64(part)))
        else:
            fields[name] = part
    return schema.model_validate(fields), uploads


def _read_json(content: bytes, schema: type[Body]) -> tuple[Body, list[Upload]]:
    check_json_size(content)
    try:
        body = schema.model_validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise InputError(
                "invalid_request",
                f"{error.errors()[0]['msg']}. Send JSON, or a form (curl -F image=@FILE).",
            ) from error
        raise
    images, vectors = [body.image], [body.vector]
    if isinstance(body, ManyProbes):
        images, vectors = [*images, *body.images], [*vectors, *body.vectors]
    uploads = [Upload(decode_base64(image)) for image in images if image is not None]
    return body, uploads + [Upload(vector) for vector in vectors if vector is not None]


def _check_count(count: int, most: int | None) -> None:
    if count == 0:
        raise InputError(
            "no_image",
            "There is no image. Send a multipart `image`, or JSON `image` or `vector`.",
        )
    if most is None and count > 1:
        raise InputError(
            "several_images",
            "This takes one image or vector. For several, use /identify/batch.",
        )
    if most is not None and count > most:
        raise LimitError(
            "too_many_images", f"The request has {count} images or vectors; the limit is {most}."
        )

"""Reads a request's images or vectors, and its options."""

from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError

from patchface.errors import InputError, LimitError
from patchface_service.api.fields import (
    INLINE_BYTES,
    Field,
    Json,
    check_json,
    decode_base64,
    given_once,
    read_body,
)
from patchface_service.api.problems import invalid_request
from patchface_service.api.service import Service
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas.faces import ManyProbes, OneProbe
from patchface_service.schemas.sequences import Frames

Body = TypeVar("Body", bound=OneProbe)
IMAGE_PARTS = ("image", "images")
FILE = {"type": "string", "format": "binary"}


@dataclass(frozen=True)
class Submission(Generic[Body]):
    uploads: list[Upload]
    options: Body  # from the body and the query


async def read_submission(
    request: Request, service: Service, schema: type[Body], query: BaseModel
) -> Submission[Body]:
    sent = await read_body(request, service, "video" if issubclass(schema, Frames) else "image")
    try:
        if not isinstance(sent, Json):
            body, uploads = _read_fields(sent, schema)
        elif len(sent.content) > INLINE_BYTES:
            body, uploads = await service.run(_read_json, sent.content, schema)
        else:
            body, uploads = _read_json(sent.content, schema)
    except ValidationError as error:
        raise invalid_request(error.errors()) from error
    _check_count(
        len(uploads), service.settings.max_images if isinstance(body, ManyProbes) else None
    )
    # FastAPI fills a query's defaults in as if they had been sent.
    in_query = [(name, getattr(query, name, None)) for name in request.query_params]
    in_body = [(name, getattr(body, name)) for name in body.model_fields_set]
    options = given_once(
        (name, value)
        for name, value in in_query + in_body
        if name in schema.model_fields and value not in (None, "")
    )
    return Submission(uploads, body.model_copy(update=options))


def documented(schema: type[OneProbe]) -> dict[str, Any]:
    """The OpenAPI request body of a route that calls `read_submission`."""
    image = {"type": "array", "items": FILE} if issubclass(schema, ManyProbes) else FILE
    # Swagger UI makes up a value for each field of a form, so options are listed in the query.
    parts, example = {"image": image}, {}
    if "subject" in schema.model_fields:
        parts["subject"] = {"type": "string", "description": "The person's name", "example": ""}
        example = {"subject": "ada"}
    as_form = {"type": "object", "properties": parts, "required": ["image"]}
    content = {
        "multipart/form-data": {"schema": as_form},
        "application/json": {
            "schema": schema.model_json_schema(),
            "example": example | {"vector": [0.2, 0.7, 0.1]},
        },
        "application/octet-stream": {"schema": FILE},
    }
    description = "Each option of the query but `gallery` may be a field of the body instead."
    return {"requestBody": {"required": True, "description": description, "content": content}}


def _read_fields(fields: list[Field], schema: type[Body]) -> tuple[Body, list[Upload]]:
    options, uploads = [], []
    for field in fields:
        if field.name in IMAGE_PARTS:
            uploads.append(field.upload())
        elif field.name == "video" and issubclass(schema, Frames):
            if field.content or field.filename:
                uploads.append(replace(field.upload(), is_video=True))
        elif field.filename is not None and field.name not in schema.model_fields:
            raise InputError(
                "no_image", f"A file must be in a part named `image`, not {field.name[:64]!r}."
            )
        elif field.content:  # A browser also sends the fields that were left empty.
            options.append((field.name, field.text()))
    return schema.model_validate(given_once(options)), uploads


def _read_json(content: bytes, schema: type[Body]) -> tuple[Body, list[Upload]]:
    check_json(content, schema.model_fields)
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
    if isinstance(body, Frames) and body.video is not None:
        uploads.append(Upload(decode_base64(body.video), is_video=True))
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

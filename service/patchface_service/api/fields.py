"""Splits a body into named fields, whichever way a client sent it."""

import base64
import codecs
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from fastapi import Request

from patchface.errors import InputError, LimitError
from patchface.vision.containers import container_of
from patchface.vision.formats import looks_like_image
from patchface_service.api.multipart import read_parts
from patchface_service.api.service import Service
from patchface_service.galleries.uploads import Upload
from patchface_service.guards.admission import check_json_size

INLINE_BYTES = 256 * 1024  # A larger body is parsed off the event loop.
MOST_FIELDS = 1000
JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[{\[]")
FORM_START = re.compile(rb"&?[\w.%-]{1,64}=")
# Escapes are undone a piece at a time, since each takes an object meanwhile.
ESCAPED_PIECE = re.compile(rb".{1,65536}[^%]*", re.DOTALL)


class Field(NamedTuple):
    name: str
    content: bytes
    filename: str | None = None

    def text(self) -> str:
        return utf8_text(self.content, self.name)

    def upload(self) -> Upload:
        """An image, as the file itself or in base64."""
        if self.filename is not None or _is_file(self.content):
            return Upload(self.content, self.filename or None)
        return Upload(decode_base64(self.content.decode("latin-1")))


class Json(NamedTuple):
    content: bytes


async def read_body(request: Request, service: Service, image_field: str) -> list[Field] | Json:
    """Clients often state the wrong type, as curl does for a file, so the content comes first."""
    stated = request.headers.get("content-type", "").lower()
    if stated.startswith("multipart/"):
        return [Field(*part) for part in await read_parts(request)]
    content = await request.body()
    if not content:
        return []
    if not _is_file(content):
        if JSON_START.match(content) or "json" in stated:
            return Json(content.removeprefix(codecs.BOM_UTF8))
        if FORM_START.match(content):
            return await service.run(_encoded_fields, content, image_field)
    return [Field(image_field, content, filename="")]


def query_options(request: Request) -> list[tuple[str, str]]:
    fields = _encoded_fields(request.scope["query_string"])
    return [(field.name, field.text()) for field in fields]


def given_once(options: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Choosing between two values of one option would silently change the answer."""
    values: dict[str, Any] = {}
    for name, value in options:
        if values.setdefault(name, value) != value:
            raise InputError(
                "invalid_request", f"{name[:64]}: It is given twice, with different values."
            )
    return values


def check_json(content: bytes, names: Iterable[str]) -> None:
    """Refuse JSON that is too large once parsed, or gives one of the `names` twice."""
    check_json_size(content)
    if any(content.count(f'"{name}"'.encode()) > 1 for name in names):
        try:
            json.loads(content, object_pairs_hook=given_once)
        except InputError:
            raise
        except (ValueError, RecursionError):
            return  # The schema's own parser words this.


def utf8_text(content: bytes, place: str) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise InputError(
            "invalid_request", f"{place[:64]}: It is not UTF-8. Encode it as UTF-8."
        ) from error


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


def _is_file(content: bytes) -> bool:
    # Text may spell a container's signature, but it holds no zeros.
    is_clip = container_of(content) is not None and 0 in content[:256]
    return is_clip or looks_like_image(content[:32])


def _encoded_fields(content: bytes, image_field: str | None = None) -> list[Field]:
    if content.count(b"&") > MOST_FIELDS:
        raise LimitError("too_many_values", f"The request has over {MOST_FIELDS:,} fields.")
    fields = []
    for pair in filter(None, content.split(b"&")):
        escaped_name, _, value = pair.partition(b"=")
        name = unquote_to_bytes(escaped_name[:256]).decode(errors="replace")
        unescaped = _unescaped(value.replace(b"+", b" "))
        # Scripts paste base64 in unescaped, and there a plus sign is itself.
        if image_field and name.startswith(image_field) and not looks_like_image(unescaped[:32]):
            unescaped = _unescaped(value)
        fields.append(Field(name, unescaped))
    return fields


def _unescaped(value: bytes) -> bytes:
    return b"".join(unquote_to_bytes(piece[0]) for piece in ESCAPED_PIECE.finditer(value))

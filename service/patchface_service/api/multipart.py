"""Reads a multipart form. Its parts stay in memory, where erasure need not look."""

from typing import NamedTuple

from fastapi import Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from patchface.errors import InputError

MOST_PARTS = 2000


class Part(NamedTuple):
    name: str
    content: bytes
    filename: str | None


async def read_parts(request: Request) -> list[Part]:
    """Starlette's own reader takes twice as long, and does not keep a text part's bytes."""
    if not (boundary := parse_options_header(request.headers["content-type"])[1].get(b"boundary")):
        raise _unreadable("Its Content-Type names no boundary.")
    form = _Form()
    try:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: form.name.extend(data[start:end]),
                "on_header_value": lambda data, start, end: form.value.extend(data[start:end]),
                "on_header_end": form.end_header,
                "on_part_data": lambda data, start, end: form.content.extend(data[start:end]),
                "on_part_end": form.end_part,
            },
        )
        async for chunk in request.stream():
            parser.write(chunk)
        parser.finalize()
    except FormParserError as error:
        raise _unreadable("It is not multipart data with the stated boundary.") from error
    if form.options:
        raise _unreadable("Its last part has no end.")
    return form.parts


class _Form:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        # Of the header and the part that are being read.
        self.name, self.value, self.content = bytearray(), bytearray(), bytearray()
        self.options: dict[bytes, bytes] = {}

    def end_header(self) -> None:
        if self.name.lower() == b"content-disposition":
            self.options = parse_options_header(bytes(self.value))[1]
        self.name, self.value = bytearray(), bytearray()

    def end_part(self) -> None:
        if b"name" not in self.options:
            raise _unreadable("A part has no name.")
        if len(self.parts) == MOST_PARTS:
            raise _unreadable(f"It has over {MOST_PARTS:,} parts.")
        filename = _text(self.options[b"filename"]) if b"filename" in self.options else None
        self.parts.append(Part(_text(self.options[b"name"]), bytes(self.content), filename))
        self.options, self.content = {}, bytearray()


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")


def _unreadable(cause: str) -> InputError:
    return InputError("invalid_multipart", f"The form is unreadable. {cause}")

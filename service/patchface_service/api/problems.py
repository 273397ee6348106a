"""Every error leaves as RFC 9457 problem details."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from patchface.errors import InputError, PatchfaceError
from patchface_service.errors import status_of
from patchface_service.schemas.status import PROBLEM_MEDIA_TYPE

MOST_FAULTS = 5


def problem(
    status: int,
    code: str,
    detail: str,
    facts: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    body |= {"code": code, "detail": detail, **(facts or {})}
    retry = {"Retry-After": "1"} if status == 503 else {}
    return Response(json.dumps(body), status, retry | dict(headers or {}), PROBLEM_MEDIA_TYPE)


def invalid_request(faults: Sequence[Mapping[str, Any]]) -> InputError:
    """From pydantic's faults, without the values, which may be whole images."""
    return InputError("invalid_request", "; ".join(map(_worded, faults[:MOST_FAULTS])) + ".")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(PatchfaceError)
    async def ours(request: Request, error: PatchfaceError) -> Response:
        return problem(status_of(error), error.code, error.detail, error.facts)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return await ours(request, invalid_request(error.errors()))

    @app.exception_handler(HTTPException)
    async def framework(request: Request, error: HTTPException) -> Response:
        code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "_")
        detail = f"{str(error.detail).rstrip('.')}. The routes are described at /docs."
        return problem(error.status_code, code, detail, headers=error.headers)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, error: ClientDisconnect) -> Response:
        return problem(400, "incomplete_body", "The connection closed before the body ended.")

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return problem(500, "internal_error", "The service failed. Its log has the cause.")


def _worded(fault: Mapping[str, Any]) -> str:
    place = ".".join(str(part)[:64] for part in fault["loc"]) or "body"
    if place == "body" and isinstance(fault.get("input"), bytes):
        return f"body: {fault['msg']}. Send JSON, with Content-Type: application/json"
    return f"{place}: {fault['msg']}"

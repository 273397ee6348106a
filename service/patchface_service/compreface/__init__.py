"""CompreFace's API, so that its clients work once they are pointed here."""

from typing import Any

from fastapi import FastAPI, Request, Response

from patchface_service.compreface import faces, images, services, subjects
from patchface_service.compreface.protocol import in_callers_terms
from patchface_service.guards.rules import COMPREFACE


def add_compreface_routes(app: FastAPI) -> None:
    for group in (faces, subjects):
        app.include_router(group.router, prefix=COMPREFACE, include_in_schema=False)
    for group in (images, services):
        app.include_router(group.router, include_in_schema=False)
    for error, handle in list(app.exception_handlers.items()):
        app.add_exception_handler(error, _translating(handle))


def _translating(handle: Any) -> Any:
    async def translated(request: Request, error: Exception) -> Response:
        return in_callers_terms(await handle(request, error), request.scope["path"])

    return translated

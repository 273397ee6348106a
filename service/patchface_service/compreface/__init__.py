"""CompreFace's recognition API, so that its clients work once they are pointed here."""

from fastapi import FastAPI

from patchface_service.compreface import faces, subjects
from patchface_service.guards.rules import COMPREFACE


def add_compreface_routes(app: FastAPI) -> None:
    for group in (faces, subjects):
        app.include_router(group.router, prefix=COMPREFACE, include_in_schema=False)

"""Puts the routes and a service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI, Response
from starlette.types import ASGIApp, Scope

from patchface.errors import PatchfaceError
from patchface_service.api.openapi import Api
from patchface_service.api.problems import problem
from patchface_service.compreface import add_compreface_routes
from patchface_service.compreface.protocol import in_callers_terms
from patchface_service.console import mount_console
from patchface_service.errors import status_of
from patchface_service.guards.gate import Gate
from patchface_service.guards.rules import Routes
from patchface_service.jobs.requests import job_gallery
from patchface_service.server.startup import open_service, running
from patchface_service.settings import Settings


class GuardedApi(Api):
    def build_middleware_stack(self) -> ASGIApp:
        """The gate is outermost, so that it records every answer, a crash's too."""
        app, service = super().build_middleware_stack(), self.state.service
        routes, gallery_of_job = Routes(self.routes), partial(job_gallery, service.database)
        return Gate(app, routes, service.settings, service.keys, gallery_of_job, _refusal)


def create_app(settings: Settings) -> FastAPI:
    service = open_service(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with running(service):
            yield

    app = GuardedApi(lifespan=lifespan)
    app.state.service = service
    add_compreface_routes(app)
    mount_console(app)
    return app


def _refusal(error: PatchfaceError, scope: Scope) -> Response:
    status = status_of(error)
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    refusal = problem(status, error.code, error.detail, headers=challenge)
    return in_callers_terms(refusal, scope["path"])

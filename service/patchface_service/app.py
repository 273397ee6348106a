"""Puts the routes and a service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.types import ASGIApp

from patchface_service.api.openapi import Api
from patchface_service.compreface import add_compreface_routes
from patchface_service.console import mount_console
from patchface_service.guards.gate import Gate
from patchface_service.guards.rules import Routes
from patchface_service.service import Service
from patchface_service.settings import Settings


class GuardedApi(Api):
    def build_middleware_stack(self) -> ASGIApp:
        """The gate is outermost, so that it records every answer, a crash's too."""
        return Gate(super().build_middleware_stack(), Routes(self.routes), self.state.service)


def create_app(settings: Settings) -> FastAPI:
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with service.running():
            yield

    app = GuardedApi(lifespan=lifespan)
    app.state.service = service
    add_compreface_routes(app)
    mount_console(app)
    return app

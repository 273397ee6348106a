"""Puts the routes and a service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from patchface_service.api.openapi import Api
from patchface_service.service import Service
from patchface_service.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with service.running():
            yield

    app = Api(lifespan=lifespan)
    app.state.service = service
    return app

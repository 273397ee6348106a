"""A query option that a route would ignore or misread is refused instead."""

from collections.abc import Callable, Coroutine
from typing import Any
from urllib.parse import unquote_to_bytes

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import ValidationError

from patchface.errors import InputError
from patchface_service.api.fields import given_once, query_options, utf8_text
from patchface_service.api.problems import invalid_request


class DirectRoute(APIRoute):
    """For a route that takes (request, service, query) and returns a Response.

    It solves no dependencies, which took FastAPI a third of its time on a request.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        (query,) = self.dependant.query_params
        model: Any = query.field_info.annotation

        async def handle(request: Request) -> Response:
            try:
                options = model.model_validate(await check_query(request))
            except ValidationError as error:
                faults = [{**fault, "loc": ("query", *fault["loc"])} for fault in error.errors()]
                raise invalid_request(faults) from error
            return await self.endpoint(request, request.app.state.service, options)

        return handle


async def check_query(request: Request) -> dict[str, str]:
    utf8_text(unquote_to_bytes(request.scope.get("raw_path") or b""), "path")
    given, known = given_once(query_options(request)), _options_of(request)
    # Clients may set the gallery once, for all their calls.
    if unknown := sorted(given.keys() - known - {"gallery"}):
        raise InputError(
            "invalid_request",
            f"query.{unknown[0][:64]}: This route has no such option. "
            f"It takes {', '.join(sorted(known)) or 'none'}.",
        )
    return given


def _options_of(request: Request) -> set[str]:
    """A route's query parameter is one option, or a model of several."""
    return {
        name
        for parameter in request.scope["route"].dependant.query_params
        for name in getattr(parameter.field_info.annotation, "model_fields", [parameter.alias])
    }

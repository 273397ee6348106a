"""A query option that a route would ignore or misread is refused instead."""

from urllib.parse import unquote_to_bytes

from fastapi import Request

from patchface.errors import InputError
from patchface_service.api.fields import given_once, query_options, utf8_text


async def check_query(request: Request) -> None:
    utf8_text(unquote_to_bytes(request.scope.get("raw_path") or b""), "path")
    known = _options_of(request)
    # Clients may set the gallery once, for all their calls.
    if unknown := sorted(given_once(query_options(request)).keys() - known - {"gallery"}):
        raise InputError(
            "invalid_request",
            f"query.{unknown[0][:64]}: This route has no such option. "
            f"It takes {', '.join(sorted(known)) or 'none'}.",
        )


def _options_of(request: Request) -> set[str]:
    """A route's query parameter is one option, or a model of several."""
    return {
        name
        for parameter in request.scope["route"].dependant.query_params
        for name in getattr(parameter.field_info.annotation, "model_fields", [parameter.alias])
    }

"""Decides whether a caller may use a route."""

from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl

from fastapi.concurrency import run_in_threadpool

from patchface_service.errors import ForbiddenError, UnauthorisedError
from patchface_service.guards.keys import Keyring
from patchface_service.guards.rules import Rule
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.schemas.keys import ApiKey


def authenticate(keyring: Keyring, headers: Mapping[str, str]) -> ApiKey:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    secret = (token if scheme.lower() == "bearer" else headers.get("x-api-key", "")).strip()
    if not secret:
        raise UnauthorisedError(
            "missing_key", "This needs an API key. Send it as `Authorization: Bearer KEY`."
        )
    if key := keyring.find(secret):
        return key
    raise UnauthorisedError("unknown_key", "The API key is mistyped or has been revoked.")


def check_scope(key: ApiKey, rule: Rule) -> None:
    if rule.needs != "any key" and rule.needs not in key.scopes and "admin" not in key.scopes:
        raise ForbiddenError(
            "missing_scope",
            f"This needs a key with the scope {rule.needs}; yours has {' and '.join(key.scopes)}.",
        )


async def check_gallery(
    key: ApiKey,
    rule: Rule,
    parameters: Mapping[str, str],
    query: bytes,
    gallery_of_job: Callable[[str], str],
) -> None:
    if key.gallery is None or rule.gallery == "own":
        return
    if rule.gallery == "all":
        raise ForbiddenError("wrong_gallery", "This needs a key that is not tied to a gallery.")
    if rule.gallery == "path":
        named = {parameters["name"]}
    elif rule.gallery == "job":
        named = {await run_in_threadpool(gallery_of_job, parameters["id"])}
    else:
        pairs = parse_qsl(query.decode("latin-1"), keep_blank_values=True)
        named = {value for name, value in pairs if name == "gallery"} or {DEFAULT_GALLERY}
    if named != {key.gallery}:
        raise ForbiddenError(
            "wrong_gallery",
            f"The key works only on the gallery {key.gallery!r}. "
            f"Name it with ?gallery={key.gallery} or --gallery.",
        )

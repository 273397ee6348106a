"""Without keys, only being on this machine admits a caller.

So a page from another site must not reach the service through its user's browser, nor a stranger
through a proxy.
"""

from collections.abc import Mapping
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from patchface_service.errors import ForbiddenError
from patchface_service.settings import Settings

PROXY_HEADERS = frozenset(
    {"forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def check_site(headers: Mapping[str, str], settings: Settings, *, public: bool) -> None:
    """Another site may link to a `public` page, which holds no data."""
    if not PROXY_HEADERS.isdisjoint(headers):
        raise ForbiddenError(
            "proxied_request",
            "The service has no API keys, so it refuses requests that a proxy has forwarded. "
            "Start it with PATCHFACE_REQUIRE_KEYS=true.",
        )
    host = headers.get("host", "localhost").lower()
    if not _is_ours(host, settings.host, settings.allowed_hosts):
        raise ForbiddenError(
            "foreign_host",
            "The service has no API keys, so it does not answer under that host name. Call it as "
            "localhost, add the name to PATCHFACE_ALLOWED_HOSTS, or use keys.",
        )
    origin = headers.get("origin", f"http://{host}").lower()
    # A browser sends no Origin when it loads an image or a script.
    embedded = not public and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if origin != f"http://{host}" or embedded:
        raise ForbiddenError(
            "foreign_origin",
            "The service has no API keys, so it refuses requests from other sites' pages.",
        )


@lru_cache(maxsize=32)
def _is_ours(host: str, listening_on: str, allowed: str) -> bool:
    """Whoever owns a name can point it at this machine. An address has no such owner."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        listed = {urlsplit(f"//{each}").hostname for each in allowed.replace(",", " ").split()}
        if is_loopback(name) or name in listed:
            return True
        ip_address(name)
    except ValueError:
        return False
    return not is_loopback(listening_on)

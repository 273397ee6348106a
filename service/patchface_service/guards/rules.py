"""What each route asks of a caller. A route without a line here is closed to everyone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fastapi.routing import iter_route_contexts
from starlette.routing import BaseRoute

from patchface_service.schemas.keys import KeyScope

COMPREFACE = "/api/v1/recognition"


@dataclass(frozen=True)
class Rule:
    needs: KeyScope | Literal["nothing", "any key"]
    # Where the request names its gallery. "own": the route keeps to the key's gallery by itself.
    # "all": it reaches across galleries, so a key that is tied to one is refused.
    gallery: Literal["query", "path", "job", "own", "all"] = "query"
    body: Literal["small", "faces", "model"] = "small"
    probe: bool = False  # Monitors call it, so it skips the queue and is logged only on failure.


OPEN = Rule("nothing")
ADMIN = Rule("admin")
RULES = {
    "POST /identify": Rule("identify", body="faces"),
    "POST /identify/batch": Rule("identify", body="faces"),
    "POST /identify/sequence": Rule("identify", body="faces"),
    "POST /verify": Rule("identify", body="faces"),
    "POST /explain": Rule("identify", body="faces"),
    "POST /detect": Rule("identify", "own", "faces"),
    "POST /compare": Rule("identify", "own", "faces"),
    "POST /preview": Rule("any key", "own", "faces"),
    "POST /enroll": Rule("enroll", body="faces"),
    "GET /subjects": Rule("enroll"),
    "GET /subjects/{name}": Rule("enroll"),
    "PATCH /subjects/{name}": ADMIN,
    "DELETE /subjects/{name}": ADMIN,
    "GET /samples": Rule("enroll"),
    "GET /samples/{id}": Rule("enroll"),
    "GET /samples/{id}/image": ADMIN,
    "PATCH /samples/{id}": ADMIN,
    "DELETE /samples/{id}": ADMIN,
    "POST /train": ADMIN,
    "GET /jobs": ADMIN,
    "GET /jobs/{id}": Rule("admin", "job"),
    "POST /jobs/{id}/cancel": Rule("admin", "job"),
    "GET /models": ADMIN,
    "POST /models": Rule("admin", body="model"),
    "GET /models/{id}": ADMIN,
    "GET /models/{id}/file": ADMIN,
    "POST /models/{id}/activate": ADMIN,
    "DELETE /models/{id}": ADMIN,
    "GET /galleries": Rule("any key", "own"),
    "GET /galleries/{name}": Rule("any key", "path"),
    "PUT /galleries/{name}": Rule("admin", "path"),
    "DELETE /galleries/{name}": Rule("admin", "path"),
    "GET /key": Rule("any key", "own"),
    "GET /keys": Rule("admin", "all"),
    "POST /keys": Rule("admin", "all"),
    "DELETE /keys/{id}": Rule("admin", "all"),
    "GET /health": Rule("nothing", probe=True),
    "GET /ready": Rule("nothing", probe=True),
    "GET /metrics": Rule("any key", "all", probe=True),
    "GET /": OPEN,
    "GET /docs": OPEN,
    "GET /openapi.json": OPEN,
    "GET /console/{path}": OPEN,
    "GET /console/swagger/{path}": OPEN,
    f"POST {COMPREFACE}/recognize": Rule("identify", "own", "faces"),
    f"POST {COMPREFACE}/faces/{{id}}/verify": Rule("identify", "own", "faces"),
    f"POST {COMPREFACE}/faces": Rule("enroll", "own", "faces"),
    f"GET {COMPREFACE}/faces": Rule("enroll", "own"),
    f"DELETE {COMPREFACE}/faces": Rule("admin", "own"),
    f"DELETE {COMPREFACE}/faces/{{id}}": Rule("admin", "own"),
    f"POST {COMPREFACE}/faces/delete": Rule("admin", "own"),
    f"GET {COMPREFACE}/faces/{{id}}/img": Rule("admin", "own"),
    "GET /api/v1/static/{api_key}/images/{id}": Rule("admin", "own"),
    "POST /api/v1/detection/detect": Rule("identify", "own", "faces"),
    "POST /api/v1/verification/verify": Rule("identify", "own", "faces"),
    f"GET {COMPREFACE}/subjects": Rule("enroll", "own"),
    f"POST {COMPREFACE}/subjects": Rule("enroll", "own"),
    f"PUT {COMPREFACE}/subjects/{{name}}": Rule("admin", "own"),
    f"DELETE {COMPREFACE}/subjects/{{name}}": Rule("admin", "own"),
    f"DELETE {COMPREFACE}/subjects": Rule("admin", "own"),
}


@dataclass(frozen=True)
class Target:
    """The route that a request will reach."""

    label: str  # its method and template, which hold nothing that the caller wrote
    rule: Rule | None
    parameters: dict[str, str]


NO_ROUTE = Target("no route", Rule("any key", "own"), {})


class Routes:
    """The app's own patterns in its own order, so this and the router choose the same route."""

    def __init__(self, routes: Sequence[BaseRoute]) -> None:
        self._routes = [
            (route.methods, route.path_regex.match, route.path_format)
            for route in iter_route_contexts(routes)
        ]

    def find(self, method: str, path: str) -> Target:
        method = "GET" if method == "HEAD" else method
        for methods, match, template in self._routes:
            if (not methods or method in methods) and (found := match(path)):
                label = f"{method} {template}"
                return Target(label, RULES.get(label), found.groupdict())
        return NO_ROUTE


def describe_access(description: dict[str, Any]) -> None:
    """Add to the OpenAPI description what each route needs."""
    description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for template, operations in description["paths"].items():
        for method, operation in operations.items():
            rule = RULES.get(f"{method.upper()} {template}")
            if rule and rule.needs != "nothing":
                operation["security"] = [{"key": [] if rule.needs == "any key" else [rule.needs]}]

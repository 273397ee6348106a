"""The API's description. `python -m patchface_service.api.openapi > openapi.yaml` saves it."""

import sys
from typing import Any

from fastapi import Depends, FastAPI

from patchface_service.api import (
    comparisons,
    faces,
    galleries,
    identifying,
    jobs,
    keys,
    models,
    previews,
    sequences,
    status,
    subjects,
)
from patchface_service.api.problems import handle_errors
from patchface_service.api.query import check_query
from patchface_service.guards.rules import describe_access
from patchface_service.schemas.status import PROBLEM_MEDIA_TYPE, Problem

PROBLEM = {
    "description": "Problem details",
    "content": {PROBLEM_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class Api(FastAPI):
    """The routes, without a service behind them."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            title="patchface",
            summary="Face identification that holds up under masks, sunglasses and bad light",
            version=status.VERSION,
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            responses={"4XX": PROBLEM, "5XX": PROBLEM},
            generate_unique_id_function=lambda route: route.name,
            # Its traces would hold paths, and so people's names.
            telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
            **options,
        )
        on_images = identifying, faces, comparisons, sequences, previews
        for group in (*on_images, jobs, subjects, galleries, models, keys):
            self.include_router(group.router, dependencies=[Depends(check_query)])
        self.include_router(status.router)  # Monitors add options of their own.
        handle_errors(self)

    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        description["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        describe_access(description)
        return description


def as_yaml() -> str:
    import yaml

    return yaml.safe_dump(Api().openapi(), sort_keys=False, allow_unicode=True, width=100)


if __name__ == "__main__":
    sys.stdout.write(as_yaml())

"""Routes on a gallery's models."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from patchface_service.api.common import GalleryName, TheService, binary
from patchface_service.galleries import versions
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.schemas.training import ModelList, ModelVersion

router = APIRouter(tags=["models"])
ARTIFACT = "application/octet-stream"


@router.get("/models")
def list_models(service: TheService, gallery: GalleryName = DEFAULT_GALLERY) -> ModelList:
    return ModelList(models=versions.list_models(service.live, gallery))


@router.post(
    "/models",
    status_code=201,
    openapi_extra={"requestBody": {"required": True, **binary(ARTIFACT)[200]}},
)
async def import_model(
    request: Request, service: TheService, gallery: GalleryName = DEFAULT_GALLERY
) -> ModelVersion:
    """Serve a model that was trained offline. The gallery must be empty, and turns read-only."""
    await run_in_threadpool(service.live.row, gallery)
    with service.artifacts.scratch.folder() as folder:
        path = folder / "upload"
        with path.open("wb") as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
        parts = service.live, service.artifacts, service.weights.vision
        return await run_in_threadpool(versions.import_model, *parts, gallery, path)


@router.get("/models/{id}")
def get_model(service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY) -> ModelVersion:
    return versions.get_model(service.live, gallery, id)


@router.get("/models/{id}/file", response_class=FileResponse, responses=binary(ARTIFACT))
def export_model(
    service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY
) -> FileResponse:
    """The artifact, with the people as they were when it was trained."""
    path = versions.model_file(service.live, service.artifacts, gallery, id)
    return FileResponse(
        path,
        media_type=ARTIFACT,
        filename=f"{gallery}-{path.name}",
        headers={"Cache-Control": "no-store"},
    )


@router.post("/models/{id}/activate")
def activate_model(
    service: TheService,
    id: str,
    gallery: GalleryName = DEFAULT_GALLERY,
    pin: Annotated[bool, Query(description="Keep automatic training from replacing it")] = True,
) -> ModelVersion:
    """Roll back or forward. Whichever model is active serves today's people."""
    vision = service.weights.vision
    return versions.activate_model(service.live, service.artifacts, vision, gallery, id, pin)


@router.delete("/models/{id}", status_code=204)
def delete_model(service: TheService, id: str, gallery: GalleryName = DEFAULT_GALLERY) -> None:
    """Delete a model that is not active, or an imported one."""
    versions.delete_model(service.live, gallery, id)

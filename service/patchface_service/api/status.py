"""Routes for probes and monitors."""

from importlib.metadata import version

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from patchface_service.api.common import TheService
from patchface_service.api.totals import count_problems, read_totals
from patchface_service.errors import UnavailableError
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.schemas.status import Health, Readiness

router = APIRouter(tags=["status"])
VERSION = version("patchface")


@router.get("/health")
async def health(service: TheService) -> Health:
    """The process is alive. This waits on nothing."""
    vision = service.weights.vision
    return Health(
        version=VERSION,
        detector=vision.detector_name,
        embedding=vision.embedding_name,
        notice=vision.notice,
    )


@router.get("/ready")
def ready(service: TheService) -> Readiness:
    """The models are loaded, and the database answers."""
    service.live.row(DEFAULT_GALLERY)
    if not service.live.warmed:
        raise UnavailableError("starting", "The models are still loading. Try again shortly.")
    return Readiness()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(service: TheService) -> PlainTextResponse:
    """For Prometheus."""
    read_totals(service.database)
    count_problems(service.live.problems().values())
    return PlainTextResponse(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

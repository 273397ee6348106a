"""Routes on training and its jobs."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from patchface_service.api.common import GalleryName, TheService
from patchface_service.jobs import requests
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.schemas.training import Job, JobList, TrainRequest

router = APIRouter(tags=["training"])
WAIT_SECONDS = 0.1


@router.post("/train", status_code=202, responses={200: {"model": Job, "description": "Finished"}})
async def train(
    request: Request,
    response: Response,
    service: TheService,
    body: TrainRequest | None = None,
    gallery: GalleryName = DEFAULT_GALLERY,
    wait: Annotated[bool, Query(description="Answer when the job has ended")] = False,
) -> Job:
    """Train a model in the background. It becomes active, and any pin is lifted."""
    body = body or TrainRequest()
    job = await run_in_threadpool(
        requests.request_training, service.live, gallery, body.method, body.params
    )
    service.supervisor.chore.wake()
    while wait and job.finished_at is None and not await request.is_disconnected():
        await asyncio.sleep(WAIT_SECONDS)
        job = await run_in_threadpool(requests.get_job, service.live, job.id, or_raise=True)
    if job.finished_at:
        response.status_code = 200
    return job


@router.get("/jobs")
def list_jobs(
    service: TheService,
    gallery: GalleryName = DEFAULT_GALLERY,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> JobList:
    return JobList(jobs=requests.list_jobs(service.live, gallery, limit))


@router.get("/jobs/{id}")
def get_job(service: TheService, id: str) -> Job:
    return requests.get_job(service.live, id)


@router.post("/jobs/{id}/cancel")
def cancel_job(service: TheService, id: str) -> Job:
    """The job publishes no model from the moment that this returns."""
    return requests.cancel_job(service.database, id)

"""The routes that identify one image or vector, or many."""

import asyncio
import math
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from patchface.errors import LimitError
from patchface_service.api import answers
from patchface_service.api.bodies import documented, read_submission
from patchface_service.api.common import InGallery, TheService
from patchface_service.api.query import DirectRoute
from patchface_service.galleries.recognition import Recogniser
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas import faces as schemas

router = APIRouter(tags=["faces"], route_class=DirectRoute)
BATCH_SLICE = 32
BATCH_FACES_AN_IMAGE = 8


class IdentifyQuery(schemas.IdentifyOptions, InGallery): ...


class IdentifyBody(schemas.IdentifyOptions, schemas.PlacedProbe): ...


class BatchBody(schemas.IdentifyOptions, schemas.ManyProbes): ...


@router.post(
    "/identify", response_model=schemas.Identification, openapi_extra=documented(IdentifyBody)
)
async def identify(
    request: Request, service: TheService, query: Annotated[IdentifyQuery, Query()]
) -> Response:
    """Who each face is. `subject` is null for a stranger."""
    sent = await read_submission(request, service, IdentifyBody, query)

    def work() -> bytes:
        recogniser, options = Recogniser(service.live, service.limits, query.gallery), sent.options
        probes = recogniser.read(sent.uploads[0], options.places)
        found = recogniser.identify(probes, options.top_k, options.threshold)
        return answers.identification_json(recogniser, found, options.patches)

    return Response(await service.run(work), media_type="application/json")


@router.post(
    "/identify/batch",
    response_model=schemas.BatchIdentification,
    openapi_extra=documented(BatchBody),
)
async def identify_batch(
    request: Request, service: TheService, query: Annotated[IdentifyQuery, Query()]
) -> Response:
    """Identify several images or vectors at once, on all cores."""
    sent = await read_submission(request, service, BatchBody, query)
    recogniser, options = (
        await service.run(Recogniser, service.live, service.limits, query.gallery),
        sent.options,
    )
    most_faces = service.settings.max_faces + BATCH_FACES_AN_IMAGE * len(sent.uploads)
    counts: list[int] = []

    def work(uploads: list[Upload]) -> list[bytes]:
        results = recogniser.identify_batch(uploads, options.top_k, options.threshold)
        counts.extend(len(result) for result in results if isinstance(result, list))
        if sum(counts) > most_faces:
            raise LimitError("too_many_faces", f"The batch has over {most_faces} faces. Split it.")
        return [answers.batch_result_json(result, options.patches) for result in results]

    # One slice a core at a time, so that other requests get their turn in between.
    threads = service.settings.threads
    size = min(BATCH_SLICE, math.ceil(len(sent.uploads) / threads))
    slices = [sent.uploads[start : start + size] for start in range(0, len(sent.uploads), size)]
    results: list[bytes] = []
    for start in range(0, len(slices), threads):
        running = (service.run(work, uploads) for uploads in slices[start : start + threads])
        results += [result for done in await asyncio.gather(*running) for result in done]
    return Response(answers.batch_json(recogniser, results), media_type="application/json")

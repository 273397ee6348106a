"""Routes that take faces: enrol, identify, verify and explain."""

import asyncio
import math
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from patchface.errors import LimitError
from patchface.vision.faces import FaceChoice
from patchface_service.api import answers
from patchface_service.api.bodies import documented, read_submission
from patchface_service.api.common import InGallery, TheService, binary
from patchface_service.api.enrolling import enrol, terms_of
from patchface_service.galleries import recognition
from patchface_service.galleries.recognition import Recogniser
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas import faces as schemas
from patchface_service.schemas.galleries import Enrolment

router = APIRouter(tags=["faces"])
BATCH_SLICE = 32
BATCH_FACES_AN_IMAGE = 8


class EnrolQuery(schemas.EnrolOptions, InGallery): ...


class EnrolBody(schemas.EnrolOptions, schemas.ManyProbes): ...


class IdentifyQuery(schemas.IdentifyOptions, InGallery): ...


class IdentifyBody(schemas.IdentifyOptions, schemas.PlacedProbe): ...


class BatchBody(schemas.IdentifyOptions, schemas.ManyProbes): ...


class VerifyQuery(schemas.VerifyOptions, InGallery): ...


class VerifyBody(schemas.VerifyOptions, schemas.OneProbe): ...


class ExplainQuery(schemas.Acceptance, InGallery): ...


class ExplainBody(schemas.Acceptance, schemas.OneProbe): ...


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


@router.post("/enroll", status_code=201, openapi_extra=documented(EnrolBody))
async def enroll(
    request: Request, service: TheService, query: Annotated[EnrolQuery, Query()]
) -> Enrolment:
    """Add samples of a person, all or none. They count in the very next identification.

    A photo is refused if its face is unrecognisable, is another enrolled person's, or is surely not
    this person's.
    """
    sent = await read_submission(request, service, EnrolBody, query)
    name, face = sent.options.subject or "", face_choice(sent.options.face)
    terms = terms_of(request, force=sent.options.force, dry_run=sent.options.dry_run)
    return await enrol(service, query.gallery, name, sent.uploads, terms, face)


@router.post("/verify", openapi_extra=documented(VerifyBody))
async def verify(
    request: Request, service: TheService, query: Annotated[VerifyQuery, Query()]
) -> schemas.Verification:
    """Whether the largest face is the named person's."""
    sent = await read_submission(request, service, VerifyBody, query)
    claim = sent.uploads[0], sent.options.subject or "", sent.options.threshold
    return await service.run(
        recognition.verify, service.live, service.limits, query.gallery, *claim
    )


@router.post(
    "/explain",
    response_class=Response,
    responses=binary("image/png"),
    openapi_extra=documented(ExplainBody),
)
async def explain(
    request: Request, service: TheService, query: Annotated[ExplainQuery, Query()]
) -> Response:
    """The image, with each patch's weight drawn on each face."""
    sent = await read_submission(request, service, ExplainBody, query)

    def work() -> bytes:
        return Recogniser(service.live, service.limits, query.gallery).explain(
            sent.uploads[0], sent.options.threshold
        )

    return Response(await service.run(work), media_type="image/png")


def face_choice(text: str | None) -> FaceChoice:
    if text is None:
        return None
    return int(text) if text.isdigit() else "center" if text == "center" else "largest"

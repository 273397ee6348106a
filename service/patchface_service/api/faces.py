"""Routes that take faces: enrol, verify and explain."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from patchface.vision.faces import FaceChoice
from patchface_service.api.bodies import documented, read_submission
from patchface_service.api.common import InGallery, TheService, binary
from patchface_service.api.enrolling import enrol, terms_of
from patchface_service.galleries import recognition
from patchface_service.galleries.recognition import Recogniser
from patchface_service.schemas import faces as schemas
from patchface_service.schemas.galleries import Enrolment

router = APIRouter(tags=["faces"])


class EnrolQuery(schemas.EnrolOptions, InGallery): ...


class EnrolBody(schemas.EnrolOptions, schemas.ManyProbes): ...


class VerifyQuery(schemas.VerifyOptions, InGallery): ...


class VerifyBody(schemas.VerifyOptions, schemas.OneProbe): ...


class ExplainQuery(schemas.Acceptance, InGallery): ...


class ExplainBody(schemas.Acceptance, schemas.OneProbe): ...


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

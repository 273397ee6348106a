"""Routes that need no gallery and store nothing: detect and compare."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request

from patchface.checks.comparison import compare as compare_faces
from patchface.errors import InputError
from patchface.vision import Face, FaceChoice, Vision
from patchface.vision.enrolment import choose_face
from patchface.vision.weights import HOW_TO_GET
from patchface_service.api.bodies import documented, read_submission
from patchface_service.api.common import TheService
from patchface_service.api.faces import face_choice
from patchface_service.errors import ConflictError
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas import comparisons as schemas
from patchface_service.schemas.faces import ManyProbes, OneProbe
from patchface_service.schemas.galleries import Box, Quality
from patchface_service.telemetry.metrics import timing

router = APIRouter(tags=["faces"])


class DetectBody(schemas.DetectOptions, OneProbe): ...


class CompareBody(schemas.CompareOptions, ManyProbes): ...


@router.post("/detect", openapi_extra=documented(DetectBody))
async def detect(
    request: Request, service: TheService, query: Annotated[schemas.DetectOptions, Query()]
) -> schemas.Detection:
    """Where the faces of a photo are, and how good each is. Nothing is stored."""
    sent, vision = (
        await read_submission(request, service, DetectBody, query),
        service.weights.vision,
    )
    if sent.options.embedding and not vision.embedder:
        raise ConflictError("no_embedding", f"A vector needs SFace. {HOW_TO_GET}")

    def work() -> schemas.Detection:
        faces = faces_in(sent.uploads[0], vision)
        described = [_described(face) for face in faces]
        if sent.options.embedding:
            for face, each in zip(faces, described, strict=True):
                each.embedding = vector_of(face, vision)
        return schemas.Detection(faces=described, notice=vision.notice)

    return await service.run(work)


@router.post("/compare", openapi_extra=documented(CompareBody))
async def compare(
    request: Request, service: TheService, query: Annotated[schemas.CompareOptions, Query()]
) -> schemas.Comparison:
    """Whether two photos show the same person. Nothing is stored."""
    sent, vision = (
        await read_submission(request, service, CompareBody, query),
        service.weights.vision,
    )
    if len(sent.uploads) != 2:
        raise InputError(
            "two_images_needed",
            f"This takes two images, not {len(sent.uploads)}. Send `image` twice, or `images`.",
        )

    def work() -> schemas.Comparison:
        choice = face_choice(sent.options.face or "largest")
        first, second = (_chosen(each, n, choice, vision) for n, each in enumerate(sent.uploads))
        with timing("score"):
            (result,) = compare_faces(first, [second], vision, sent.options.threshold)
        return schemas.Comparison(
            same=result.verified,
            confidence=result.confidence,
            threshold=result.threshold,
            faces=[_described(first), _described(second)],
            notice=vision.notice,
        )

    return await service.run(work)


def faces_in(upload: Upload, vision: Vision) -> list[Face]:
    if not isinstance(upload.content, bytes):
        raise InputError("wrong_input", "This takes photos, and no vectors. Send an `image`.")
    with timing("read"):
        return vision.read_probe(upload.content, "photo")


def vector_of(face: Face, vision: Vision) -> list[float] | None:
    if vision.embedder is None:
        return None
    return vision.embedder.embed(face.sample[None])[0].astype(float).round(7).tolist()


def _chosen(upload: Upload, index: int, choice: FaceChoice, vision: Vision) -> Face:
    try:
        if not (faces := faces_in(upload, vision)):
            raise InputError("no_face", "No face was found. Use a photo that shows one clearly.")
        return faces[choose_face([face.box for face in faces], faces[0].image_size, choice)]
    except InputError as error:
        raise upload.blamed(error, index) from error


def _described(face: Face) -> schemas.DetectedFace:
    return schemas.DetectedFace(
        box=Box(**face.box._asdict()),
        probability=round(float(face.probability), 5),
        landmarks=np.asarray(face.landmarks, float).round(1).tolist(),
        quality=Quality(**vars(face.quality)),
    )

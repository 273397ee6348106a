"""Recognition, and the examples of a subject, which are our samples."""

import math
from itertools import accumulate
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from patchface.errors import InputError
from patchface.models.results import Identification
from patchface.vision import Face
from patchface_service.api.common import TheService
from patchface_service.api.enrolling import enrol, terms_of
from patchface_service.api.service import Service
from patchface_service.compreface.protocol import KeyGallery, read_image, read_request
from patchface_service.compreface.scales import box_of, probability, similarity
from patchface_service.errors import NotFoundError
from patchface_service.galleries import subjects
from patchface_service.galleries.recognition import Probe, Recogniser
from patchface_service.galleries.uploads import Upload

router = APIRouter()
Json = dict[str, Any]
# Viseron reads subjects[0] unguarded, also while nobody is enrolled.
NOBODY = [{"subject": "unknown", "similarity": 0.0}]


class Search(BaseModel):
    limit: int = Field(default=0, ge=0)
    prediction_count: int = Field(default=1, ge=-1)
    det_prob_threshold: float = Field(default=0, ge=0, le=1)


class Named(BaseModel):
    subject: str | None = None


class Example(Named):
    force: bool = False  # ours, not CompreFace's


@router.post("/recognize")
async def recognize(request: Request, service: TheService, gallery: KeyGallery) -> Json:
    image, search = await read_image(request, service, Search)
    most = service.settings.max_top_k
    top_k = min(search.prediction_count, most) if search.prediction_count > 0 else most

    def work() -> list[Json]:
        recogniser = Recogniser(service.live, service.limits, gallery)
        found = _faces(recogniser, image, search)
        if not recogniser.has_people:
            return [{"box": box_of(face), "subjects": NOBODY} for _, face in found]
        results = recogniser.identify([probe for probe, _ in found], top_k)
        return [
            {"box": box_of(face), "subjects": _subjects(result.identification)}
            for (_, face), result in zip(found, results, strict=True)
        ]

    return {"result": await service.run(work)}


@router.post("/faces/{id}/verify")
async def verify(request: Request, service: TheService, gallery: KeyGallery, id: str) -> Json:
    image, search = await read_image(request, service, Search)

    def work() -> list[Json]:
        name = subjects.get_sample(service.live, gallery, id).subject
        recogniser, results = Recogniser(service.live, service.limits, gallery), []
        for probe, face in _faces(recogniser, image, search):
            checked = recogniser.verify(probe, name)
            alike = similarity(checked.confidence, checked.threshold)
            results.append({"box": box_of(face), "subject": name, "similarity": alike})
        return results

    return {"result": await service.run(work)}


@router.post("/faces", status_code=201)
async def add_example(request: Request, service: TheService, gallery: KeyGallery) -> Json:
    image, named = await read_image(request, service, Example)
    terms = terms_of(request, force=named.force)
    enrolled = await enrol(service, gallery, named.subject or "", [image], terms)
    return {"image_id": enrolled.samples[0].id, "subject": enrolled.subject}


@router.get("/faces")
def list_examples(
    service: TheService,
    gallery: KeyGallery,
    page: Annotated[int, Query(ge=0, le=10**9)] = 0,
    size: Annotated[int, Query(ge=1, le=10**9)] = 20,
    subject: str | None = None,
) -> Json:
    try:
        listed = subjects.list_samples(service.live, gallery, subject or None, page * size, size)
        samples, total = listed.samples, listed.total
    except NotFoundError as error:
        _expect_unknown_subject(error)
        samples, total = [], 0
    return {
        "faces": [{"image_id": sample.id, "subject": sample.subject} for sample in samples],
        "page_number": page,
        "page_size": size,
        "total_pages": math.ceil(total / size),
        "total_elements": total,
    }


@router.delete("/faces")
async def delete_examples(request: Request, service: TheService, gallery: KeyGallery) -> Json:
    _, named = await read_request(request, service, Named)
    return await run_in_threadpool(_delete_examples, service, gallery, named.subject)


def _delete_examples(service: Service, gallery: str, subject: str | None) -> Json:
    if subject is None:
        return {"deleted": subjects.delete_everyone(service.live, gallery).samples}
    # A script's unset variable must not be taken to mean everyone.
    if not subject.strip():
        raise InputError("invalid_name", "`subject` is empty. To delete everyone, leave it out.")
    try:
        deleted = subjects.get_subject(service.live, gallery, subject).samples or 0
        subjects.delete_subject(service.live, gallery, subject)
    except NotFoundError as error:
        _expect_unknown_subject(error)
        deleted = 0
    return {"deleted": deleted}


@router.delete("/faces/{id}")
def delete_example(service: TheService, gallery: KeyGallery, id: str) -> Json:
    sample = subjects.get_sample(service.live, gallery, id)
    subjects.delete_sample(service.live, gallery, id)
    return {"image_id": sample.id, "subject": sample.subject}


def _expect_unknown_subject(error: NotFoundError) -> None:
    if error.code != "unknown_subject":
        raise error


def _faces(recogniser: Recogniser, image: Upload, search: Search) -> list[tuple[Probe, Face]]:
    found = [
        (probe, probe.face)
        for probe in recogniser.read(image)
        if probe.face and probability(probe.face.probability) >= search.det_prob_threshold
    ]
    if not found:
        raise InputError("no_face", "No face is found in the given image")
    return found[: search.limit or None]


def _subjects(found: Identification) -> list[Json]:
    """Never rising down the list, so that a client that sorts it reaches our verdict too."""
    confidences = accumulate((candidate.confidence for candidate in found.candidates), min)
    return [
        {"subject": candidate.subject, "similarity": similarity(confidence, found.threshold)}
        for candidate, confidence in zip(found.candidates, confidences, strict=True)
    ]

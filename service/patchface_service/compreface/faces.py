"""Recognition, and the examples of a subject, which are our samples."""

import math
from itertools import accumulate
from typing import Annotated, Any

from fastapi import APIRouter, Query

from patchface.errors import InputError
from patchface.models.results import Identification
from patchface.vision import Face
from patchface_service.api.common import TheService
from patchface_service.api.enrolling import enrol
from patchface_service.compreface.protocol import ComprefaceRoute, KeyGallery, SentImage
from patchface_service.compreface.scales import probability, similarity
from patchface_service.errors import NotFoundError
from patchface_service.galleries import subjects
from patchface_service.galleries.recognition import Probe, Recogniser
from patchface_service.galleries.uploads import Upload

router = APIRouter(route_class=ComprefaceRoute)
Json = dict[str, Any]
Limit = Annotated[int, Query(ge=0)]
Probability = Annotated[float, Query(ge=0, le=1)]
# Viseron reads subjects[0] unguarded, also while nobody is enrolled.
NOBODY = [{"subject": "unknown", "similarity": 0.0}]


@router.post("/recognize")
async def recognize(
    service: TheService,
    gallery: KeyGallery,
    image: SentImage,
    limit: Limit = 0,
    prediction_count: Annotated[int, Query(ge=-1)] = 1,
    det_prob_threshold: Probability = 0,
) -> Json:
    most = service.settings.max_top_k
    top_k = min(prediction_count, most) if prediction_count > 0 else most

    def work() -> list[Json]:
        recogniser = Recogniser(service.live, service.limits, gallery)
        found = _faces(recogniser, image, limit, det_prob_threshold)
        if not recogniser.has_people:
            return [{"box": _box(face), "subjects": NOBODY} for _, face in found]
        results = recogniser.identify([probe for probe, _ in found], top_k)
        return [
            {"box": _box(face), "subjects": _subjects(result.identification)}
            for (_, face), result in zip(found, results, strict=True)
        ]

    return {"result": await service.run(work)}


@router.post("/faces/{id}/verify")
async def verify(
    service: TheService,
    gallery: KeyGallery,
    id: str,
    image: SentImage,
    limit: Limit = 0,
    det_prob_threshold: Probability = 0,
) -> Json:
    def work() -> list[Json]:
        name = subjects.get_sample(service.live, gallery, id).subject
        recogniser, results = Recogniser(service.live, service.limits, gallery), []
        for probe, face in _faces(recogniser, image, limit, det_prob_threshold):
            checked = recogniser.verify(probe, name)
            alike = similarity(checked.confidence, checked.threshold)
            results.append({"box": _box(face), "subject": name, "similarity": alike})
        return results

    return {"result": await service.run(work)}


@router.post("/faces", status_code=201)
async def add_example(
    service: TheService, gallery: KeyGallery, image: SentImage, subject: str
) -> Json:
    enrolled = await enrol(service, gallery, subject, [image])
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
def delete_examples(service: TheService, gallery: KeyGallery, subject: str | None = None) -> Json:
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


def _faces(
    recogniser: Recogniser, image: Upload, limit: int, least_probability: float
) -> list[tuple[Probe, Face]]:
    found = [
        (probe, probe.face)
        for probe in recogniser.read(image)
        if probe.face and probability(probe.face.probability) >= least_probability
    ]
    if not found:
        raise InputError("no_face", "No face is found in the given image")
    return found[: limit or None]


def _box(face: Face) -> Json:
    x, y, width, height = face.box
    corners = {"x_min": x, "y_min": y, "x_max": x + width, "y_max": y + height}
    return {"probability": probability(face.probability), **corners}


def _subjects(found: Identification) -> list[Json]:
    """Never rising down the list, so that a client that sorts it reaches our verdict too."""
    confidences = accumulate((candidate.confidence for candidate in found.candidates), min)
    return [
        {"subject": candidate.subject, "similarity": similarity(confidence, found.threshold)}
        for candidate, confidence in zip(found.candidates, confidences, strict=True)
    ]

"""The detection and verification services, which need no gallery."""

from typing import Any

import numpy as np
from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from patchface.checks.comparison import compare
from patchface.errors import InputError
from patchface.vision import Face, Vision
from patchface_service.api.common import TheService
from patchface_service.api.comparisons import faces_in, vector_of
from patchface_service.compreface.protocol import KeyGallery, read_image, read_request
from patchface_service.compreface.scales import box_of, probability, similarity
from patchface_service.galleries.uploads import Upload

router = APIRouter(prefix="/api/v1")
Json = dict[str, Any]


class Options(BaseModel):
    limit: int = Field(default=0, ge=0)
    det_prob_threshold: float = Field(default=0, ge=0, le=1)
    face_plugins: str = ""


@router.post("/detection/detect")
async def detect(request: Request, service: TheService, _: KeyGallery) -> Json:
    (image, options), vision = await read_image(request, service, Options), service.weights.vision

    def work() -> list[Json]:
        return [_described(face, options, vision) for face in _faces(image, options, vision)]

    return {"result": await service.run(work)}


@router.post("/verification/verify")
async def verify(request: Request, service: TheService, _: KeyGallery) -> Json:
    images, options = await read_request(request, service, Options, "source_image", "target_image")
    vision = service.weights.vision

    def work() -> Json:
        source, *more = _faces(images[0], options, vision)
        if more:
            raise InputError(
                "several_faces", "The source image shows several faces. Crop it, or set limit=1."
            )
        targets = _faces(images[1], options, vision)
        matches = [
            _described(face, options, vision)
            | {"similarity": similarity(result.confidence, result.threshold)}
            for face, result in zip(targets, compare(source, targets, vision), strict=True)
        ]
        return {"source_image_face": _described(source, options, vision), "face_matches": matches}

    return {"result": [await service.run(work)]}


def _faces(image: Upload, options: Options, vision: Vision) -> list[Face]:
    least = options.det_prob_threshold
    found = [face for face in faces_in(image, vision) if probability(face.probability) >= least]
    if not found:
        raise InputError("no_face", "No face is found in the given image")
    return found[: options.limit or None]


def _described(face: Face, options: Options, vision: Vision) -> Json:
    plugins = {name.strip() for name in options.face_plugins.split(",")}
    described: Json = {"box": box_of(face)}
    if "landmarks" in plugins:
        described["landmarks"] = np.asarray(face.landmarks).round().astype(int).tolist()
    if "calculator" in plugins and (vector := vector_of(face, vision)):
        described["embedding"] = vector
    return described

"""The route that takes a clip or a run of frames."""

import time
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from patchface_service.api import answers
from patchface_service.api.bodies import FILE, documented, read_submission
from patchface_service.api.common import TheService
from patchface_service.api.identifying import IdentifyQuery
from patchface_service.galleries.sequences import SequenceRecogniser
from patchface_service.schemas.faces import IdentifyOptions
from patchface_service.schemas.sequences import Frames, SequenceIdentification

router = APIRouter(tags=["faces"])
TURN_SECONDS = 0.05


class SequenceBody(IdentifyOptions, Frames): ...


def _documented() -> dict[str, Any]:
    description = documented(SequenceBody)
    content = description["requestBody"]["content"]
    form = content["multipart/form-data"]["schema"]
    form["properties"]["video"] = FILE
    del form["required"], content["application/json"]["example"]
    return description


@router.post(
    "/identify/sequence", response_model=SequenceIdentification, openapi_extra=_documented()
)
async def identify_sequence(
    request: Request, service: TheService, query: Annotated[IdentifyQuery, Query()]
) -> Response:
    """Follow each face through frames in order, or one `video`, and answer once for each."""
    sent = await read_submission(request, service, SequenceBody, query)
    options, longest = sent.options, service.settings.max_video_seconds
    async with service.sequence_places:
        recogniser = await service.run(
            SequenceRecogniser, service.live, service.limits, query.gallery
        )
        tracker = await service.run(
            recogniser.tracker, sent.uploads, longest, options.top_k, options.threshold
        )
        steps = tracker.steps()
        while await service.run(_take_turn, steps):
            pass

    def answer() -> bytes:
        tracks = recogniser.named_tracks(tracker)
        facts = answers.heading(recogniser) | {"frames": len(tracker.frames)}
        return answers.sequence_json(facts, tracks, options.patches)

    return Response(await service.run(answer), media_type="application/json")


def _take_turn(steps: Iterator[float]) -> bool:
    """Whether work is left. Other requests get the thread in between."""
    until = time.monotonic() + TURN_SECONDS
    return any(time.monotonic() > until for _ in steps)

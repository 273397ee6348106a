"""Runs an enrolment's two steps, each on the threads that suit it."""

import asyncio
from collections.abc import Sequence

from patchface.vision.faces import FaceChoice
from patchface_service.api.service import Service
from patchface_service.galleries import enrolment
from patchface_service.galleries.uploads import Upload
from patchface_service.schemas.galleries import Enrolment


async def enrol(
    service: Service, gallery: str, subject: str, uploads: Sequence[Upload], face: FaceChoice = None
) -> Enrolment:
    live, vision, limits = service.live, service.weights.vision, service.limits
    prepared = await service.run(
        enrolment.prepare, live, vision, limits, gallery, subject, uploads, face
    )
    # Storing waits for other writers. On the compute pool, identification would wait with it.
    return await asyncio.to_thread(enrolment.store, live, prepared)

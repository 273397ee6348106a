"""Runs an enrolment's steps, each on the threads that suit it."""

import asyncio
from collections.abc import Sequence

from fastapi import Request

from patchface.vision.faces import FaceChoice
from patchface_service.api.service import Service
from patchface_service.galleries import enrolment
from patchface_service.galleries.uploads import Upload
from patchface_service.galleries.vetting import Terms
from patchface_service.schemas.galleries import Enrolment


def terms_of(request: Request, *, force: bool, dry_run: bool = False) -> Terms:
    if (key := request.scope["key"]) is None:
        return Terms(force, dry_run)
    is_admin = "admin" in key.scopes
    return Terms(force, dry_run, key.id, is_admin, is_admin or "identify" in key.scopes)


async def enrol(
    service: Service,
    gallery: str,
    subject: str,
    uploads: Sequence[Upload],
    terms: Terms,
    face: FaceChoice = None,
) -> Enrolment:
    live, vision, limits = service.live, service.weights.vision, service.limits
    # After an upgrade this may take long, and identification must not wait with it.
    await asyncio.to_thread(lambda: live.registers.complete(live.row(gallery), vision))
    prepared = await service.run(
        enrolment.prepare, live, vision, limits, gallery, subject, uploads, face
    )
    # Storing waits for other writers. On the compute pool, identification would wait with it.
    return await asyncio.to_thread(enrolment.store, live, prepared, terms)

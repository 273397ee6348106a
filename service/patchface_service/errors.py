"""The service's own errors, and the HTTP status of every error."""

from collections.abc import Mapping
from typing import Any

from patchface.errors import (
    ArtifactError,
    InputError,
    LimitError,
    MissingWeightsError,
    PatchfaceError,
)


class NotFoundError(PatchfaceError):
    """There is no such gallery, person, sample, model or job."""


class ConflictError(PatchfaceError):
    """The request is well formed, but does not fit the gallery as it is now."""


class UnauthorisedError(PatchfaceError):
    """The request has no valid API key."""


class ForbiddenError(PatchfaceError):
    """The caller may not do that, or may not call from there."""


class TooSlowError(PatchfaceError):
    """The caller stopped sending."""


class UnavailableError(PatchfaceError):
    """Something that the service depends on is out of reach. The same request may work later."""


class StoreError(UnavailableError):
    """The object store that holds the models is out of reach."""


class DamagedDatabaseError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            "database_damaged",
            "The database, data/patchface.db in the service's home, is damaged. Stop the service, "
            "and run `patchface restore FILE` with a backup. That keeps the damaged file aside.",
        )


class DiskFullError(PatchfaceError):
    def __init__(self) -> None:
        super().__init__(
            "disk_full",
            "The service's disk is full or cannot be written, so nothing was changed. "
            "Free some space and try again.",
        )


class JobFailedError(PatchfaceError):
    """The error that ended a job, told to whoever waited for it."""

    def __init__(self, job_id: str, error: Mapping[str, Any]) -> None:
        super().__init__(error["code"], error["detail"], {"job": job_id})
        self.status: int = error["status"]


STATUSES = {
    UnauthorisedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    TooSlowError: 408,
    ConflictError: 409,
    LimitError: 413,
    InputError: 422,
    ArtifactError: 422,
    MissingWeightsError: 503,
    UnavailableError: 503,
    DiskFullError: 507,
}


def status_of(error: PatchfaceError) -> int:
    if isinstance(error, JobFailedError):
        return error.status
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)

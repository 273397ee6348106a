"""The state of the service, and its errors."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from patchface_service.schemas.galleries import Fault

PROBLEM_MEDIA_TYPE = "application/problem+json"


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    detector: str
    embedding: str | None
    notice: str | None = Field(description="Says how to get the weights, while they are absent")


class Readiness(BaseModel):
    status: Literal["ready"] = "ready"


class Problem(Fault):
    """RFC 9457 problem details. Some add facts, such as `file` and `boxes` at enrolment."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])

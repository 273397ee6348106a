"""Training jobs, and the models that they make."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from patchface_service.schemas.galleries import Fault, InputKind, RequestBody

JobStatus = Literal["queued", "running", "succeeded", "failed", "cancelled"]
JobReason = Literal["requested", "changes", "erasure", "weights", "upgrade", "repair"]


class TrainRequest(RequestBody):
    method: str | None = Field(
        default=None, description="By default ensemble, or mct for vectors", examples=["ensemble"]
    )
    params: dict[str, Any] | None = Field(default=None, examples=[{"fpir": 0.001}])


class Job(BaseModel):
    id: str
    gallery: str
    status: JobStatus
    reason: JobReason = Field(description="All but `requested` start by themselves")
    method: str
    params: dict[str, Any]
    progress: float = Field(description="0 to 1")
    model: str | None = Field(description="The new model's id, once it has succeeded")
    error: Fault | None
    warnings: list[str] = Field(default=[], description="What to look into, once it has succeeded")
    created_at: datetime
    finished_at: datetime | None


class JobList(BaseModel):
    jobs: list[Job] = Field(description="Newest first")


class Confusion(BaseModel):
    """Two people who would be named as each other, were either one a stranger."""

    subjects: list[str]
    samples: int


class Suspect(BaseModel):
    """A sample that seems to show somebody else than its own person."""

    subject: str
    sample: str | None = Field(description="The sample's id; null in an imported model")
    looks_like: str | None = Field(description="Null when it is like nobody in the gallery")


class Report(BaseModel):
    people: int
    samples: int
    threshold: float
    expected_fpir: float = Field(description="Share of strangers who will be named")
    left_out_samples: int | None = Field(
        default=None, description="What the next two rest on. Under 20, they are null"
    )
    expected_fnir: float | None = Field(description="Share of known faces that will not be")
    left_out_accuracy: float | None = Field(description="Rank-1 on left-out gallery samples")
    confused: list[Confusion]
    suspects: list[Suspect]
    warnings: list[str] = []
    details: dict[str, Any] = Field(description="The method's own figures")


class ModelVersion(BaseModel):
    id: str
    method: str
    params: dict[str, Any]
    asked_params: dict[str, Any] = Field(
        default={}, description="Those that its training was given. The rest were defaults"
    )
    input: InputKind
    active: bool
    pinned: bool
    imported: bool
    revision: int = Field(description="The gallery's revision that it was built from")
    detector: str | None
    embedding: str | None
    size_bytes: int
    created_at: datetime
    report: Report


class ModelList(BaseModel):
    models: list[ModelVersion] = Field(description="Newest first")

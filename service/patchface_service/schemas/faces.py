"""Images and vectors on the way in, and what was recognised on the way out."""

from typing import Annotated

from pydantic import BaseModel, Field

from patchface_service.schemas.galleries import (
    WHOLE_NUMBERS_TOO,
    Box,
    Fault,
    Notice,
    Quality,
    RequestBody,
    Text,
)

BASE64 = "In base64, bare or as a data URI"
# Without `fail_fast`, a million bad values would make a million errors.
Vector = Annotated[list[float], Field(fail_fast=True)]
FaceName = Annotated[str, Field(pattern=r"^(largest|center|[0-9]{1,6})$"), WHOLE_NUMBERS_TOO]


class OneProbe(RequestBody):
    image: str | None = Field(default=None, description=BASE64)
    vector: Vector | None = None


class ManyProbes(OneProbe):
    images: list[str] = Field(default=[], description=BASE64, fail_fast=True)
    vectors: list[Vector] = Field(default=[], fail_fast=True)


Pixels = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Row = Annotated[list[Pixels], Field(min_length=3, max_length=3)]
Transform = Annotated[list[Row], Field(min_length=2, max_length=2)]


class PlacedProbe(OneProbe):
    places: list[Transform] = Field(
        default=[],
        description="Faces' `transform`s from an earlier answer, to identify without a detector",
        fail_fast=True,
    )


class Claim(BaseModel):
    subject: Text | None = Field(
        default=None, description="The person's name. Required, in the body or the query"
    )


class Acceptance(BaseModel):
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="The least confidence to accept; else the model's"
    )


class IdentifyOptions(Acceptance):
    top_k: int = Field(default=5, ge=1, description="Candidates for each face")
    patches: bool = Field(default=True, description="Whether to list each patch's weights")


class VerifyOptions(Claim, Acceptance):
    pass


class EnrolOptions(Claim):
    face: FaceName | None = Field(
        default=None,
        description="Which of several faces: largest, center, or an index from 0, largest first",
    )
    force: bool = Field(
        default=False,
        description="Pass poor_quality and already_enrolled, and for an admin different_person",
    )
    dry_run: bool = Field(default=False, description="Answer or refuse as ever, but store nothing")


class Candidate(BaseModel):
    subject: str = Field(examples=["ada"])
    score: float = Field(description="The method's own score, which ranks", examples=[0.93])
    confidence: float = Field(examples=[0.99])


class Patch(BaseModel):
    """In fractions of the aligned face."""

    x: float
    y: float
    width: float
    height: float
    alpha: float = Field(description="The learned weight")
    gfc: float = Field(description="Generic Face Confidence for this probe, 0 to 1")
    weight: float = Field(description="Share of this decision")


class Face(BaseModel):
    box: Box | None = Field(description="Null for a vector")
    subject: str | None = Field(description="Null for a stranger", examples=["ada"])
    confidence: float = Field(description="0 to 1; acceptance is decided on it", examples=[0.99])
    threshold: float = Field(examples=[0.5])
    candidates: list[Candidate]
    quality: Quality | None = Field(description="Null for a vector")
    occlusion: float | None = Field(description="Covered share of the face, if the method can tell")
    embedding_weight: float = Field(description="The deep embedding's share of this decision")
    converged: bool = Field(description="False when an iterative solver stopped at its limit")
    transform: list[list[float]] | None = Field(
        description="2x3: from fractions of the aligned face to pixels of the upright upload",
        examples=[[[88.0, -3.1, 91.2], [3.1, 118.0, 70.5]]],
    )
    patches: list[Patch]


class Answer(BaseModel):
    model: str = Field(description="The model's id, or `draft` before the first training")
    notice: Notice = None


class Identification(Answer):
    faces: list[Face] = Field(description="Largest first; empty when a photo shows none")


class BatchResult(BaseModel):
    faces: list[Face]
    error: Fault | None = Field(default=None, description="Why this one could not be read")


class BatchIdentification(Answer):
    results: list[BatchResult] = Field(description="One for each image, in the order sent")


class Verification(Answer):
    subject: str = Field(examples=["ada"])
    verified: bool
    confidence: float
    threshold: float
    box: Box | None = Field(description="The face that was compared: the largest")
    quality: Quality | None = Field(description="That face's; null for a vector")

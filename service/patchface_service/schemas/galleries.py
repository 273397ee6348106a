"""Galleries, their people and their samples."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

DEFAULT_GALLERY = "default"
GALLERY_NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
InputKind = Literal["photo", "crop", "vector"]
Notice = Annotated[
    str | None,
    Field(description="Present while the weights are absent", exclude_if=lambda text: not text),
]


# Badge numbers are names too, and programs send them as numbers.
WHOLE_NUMBERS_TOO = BeforeValidator(lambda value: str(value) if type(value) is int else value)
Text = Annotated[str, WHOLE_NUMBERS_TOO]


class RequestBody(BaseModel):
    """A misspelt field is refused, since ignoring it would silently change the answer."""

    model_config = ConfigDict(extra="forbid")


class Fault(BaseModel):
    code: str = Field(description="Stable, for programs", examples=["no_face"])
    detail: str = Field(description="The cause and the cure")


class Box(BaseModel):
    """In pixels of the upright upload."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def of(cls, sides: Sequence[int] | None) -> Self | None:
        return cls(**dict(zip(cls.model_fields, sides, strict=True))) if sides else None


class Quality(BaseModel):
    score: float = Field(
        description="0 to 1: how likely such a face is to be recognised", examples=[0.83]
    )
    problems: list[Literal["blurred", "small", "dark", "turned", "covered"]] = Field(
        examples=[["turned"]]
    )


class GalleryRequest(RequestBody):
    input: InputKind = Field(
        default="photo",
        description="photo: faces are found and aligned. crop: the image is the aligned face. "
        "vector: any features.",
        examples=["crop"],
    )


class Gallery(BaseModel):
    name: str = Field(examples=["default"])
    input: InputKind
    people: int
    samples: int
    revision: int = Field(description="Raised by every change to the people or their samples")
    model: str | None = Field(description="The active model; null until the first training")
    pinned: bool = Field(description="Automatic training leaves a pinned model active")
    read_only: bool = Field(description="It serves an imported model, which has no samples")
    erasing: bool = Field(description="Deleted data is still being removed from the disk")
    problem: Fault | None = Field(
        default=None,
        description="Why it cannot answer, or why a draft answers in its model's place",
    )


class GalleryList(BaseModel):
    galleries: list[Gallery]


class Sample(BaseModel):
    id: str
    subject: str = Field(examples=["ada"])
    sha256: str = Field(description="Of the file as uploaded, or of a vector as float32")
    box: Box | None = Field(description="Where the face was, in a photo gallery")
    created_at: datetime
    added_by: str | None = Field(default=None, description="The id of the key that enrolled it")
    doubtful: bool = Field(default=False, description="It may show somebody else")


class SampleList(BaseModel):
    samples: list[Sample]
    total: int


class EnrolledSample(Sample):
    created: bool = Field(description="False when this person already had the image")
    quality: Quality | None = Field(default=None, description="In a photo gallery")
    warnings: list[Fault] = Field(default=[], description="What to look into, or what was forced")


class Enrolment(BaseModel):
    subject: str = Field(examples=["ada"])
    samples: list[EnrolledSample] = Field(description="One for each image, in the order sent")
    warnings: list[Fault] = Field(default=[], description="All the samples', each naming its image")
    dry_run: bool = Field(default=False, description="If so, no new sample's id is of any use")
    notice: Notice = None


class Subject(BaseModel):
    name: str = Field(examples=["ada"])
    samples: int | None = Field(description="Null in a read-only gallery")


class SubjectList(BaseModel):
    subjects: list[Subject]
    total: int


class MoveRequest(RequestBody):
    subject: Text = Field(description="Whose it is. A new name makes a person", examples=["bo"])


class RenameRequest(RequestBody):
    name: Text = Field(examples=["Ada Lovelace"])
    merge: bool = Field(default=False, description="If the name is taken, join that person")

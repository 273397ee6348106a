"""What is found in images, and whether two show one person, with no gallery."""

from pydantic import BaseModel, Field

from patchface_service.schemas.faces import FaceName
from patchface_service.schemas.galleries import Box, Notice, Quality


class DetectOptions(BaseModel):
    embedding: bool = Field(default=False, description="Whether to give each face's vector")


class CompareOptions(BaseModel):
    face: FaceName | None = Field(
        default=None,
        description="Which face of each image: largest (the default), center, or an index from 0",
    )
    threshold: float | None = Field(
        default=None, ge=0, le=1, description="The least confidence to accept; else 0.5"
    )


class DetectedFace(BaseModel):
    box: Box
    probability: float = Field(description="The detector's, that this is a face")
    landmarks: list[list[float]] = Field(
        description="x and y of the eyes, the nose's tip and the mouth's corners, in pixels",
        examples=[[[112.4, 116.0], [152.9, 115.2], [133.0, 139.7], [116.2, 160.3], [150.1, 159.8]]],
    )
    quality: Quality
    embedding: list[float] | None = Field(
        default=None,
        description="A unit vector, if it was asked for",
        exclude_if=lambda vector: vector is None,
    )


class Detection(BaseModel):
    faces: list[DetectedFace] = Field(description="Largest first; empty when the photo shows none")
    notice: Notice = None


class Comparison(BaseModel):
    same: bool
    confidence: float = Field(description="0 to 1; `same` is decided on it", examples=[0.99])
    threshold: float = Field(examples=[0.5])
    faces: list[DetectedFace] = Field(description="The two that were compared, in the order sent")
    notice: Notice = None

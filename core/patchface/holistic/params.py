"""Settings of the features that every whole-sample method starts from."""

from typing import Literal

from pydantic import Field

from patchface.models.engine import Params

Descriptor = Literal["gradients", "pixels"]
ProjectionKind = Literal["none", "random", "pca", "lda"]


class HolisticParams(Params):
    features: Descriptor = Field("gradients", description="What describes an image")
    side: int = Field(64, ge=4, le=192, description="Images are shrunk to this longer side")
    projection: ProjectionKind = "none"
    dimensions: int = Field(300, ge=1, le=2048, description="Most that a projection keeps")

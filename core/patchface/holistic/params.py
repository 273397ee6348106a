"""Settings of the features that every whole-sample method starts from."""

from typing import Literal

from pydantic import Field

from patchface.models.engine import Params

ProjectionKind = Literal["none", "whitened", "random", "pca", "lda"]


class HolisticParams(Params):
    features: Literal["gradients", "pixels"] = Field(
        "gradients", description="What describes an image. A vector describes itself"
    )
    side: int = Field(64, ge=4, le=192, description="Images are shrunk to this longer side")
    projection: ProjectionKind | Literal["auto"] = Field(
        "none", description="Applied to the features. auto whitens gradients, and nothing else"
    )
    dimensions: int = Field(300, ge=1, le=1024, description="Most that random, pca or lda keeps")

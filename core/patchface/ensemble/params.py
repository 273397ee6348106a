"""Settings of `ensemble`. The defaults were chosen by `patchface evaluate --validation`."""

from pydantic import Field

from patchface.lre.params import FULLEST, Budget, PatchParams


class EnsembleParams(PatchParams):
    face_size: int = Field(96, ge=48, le=128)
    ridge: float = Field(1.0, ge=1e-3, le=100)
    max_samples: int = Field(32, ge=1, le=128)
    budgets: tuple[Budget, ...] = Field((10.0,), min_length=1, max_length=20)
    generic_rank: int = Field(16, ge=1, le=64)
    dimensions: int = Field(48, ge=16, le=96, description="Kept of each whitened patch")
    learned_share: float = Field(
        0.3, ge=0, le=1, description="Of the patch weights. The rest is spread over the whole face"
    )
    embedding: bool = Field(True, description="Use SFace where its weights are at hand")
    learn: bool = Field(True, description="False makes a quick model that learns no face")

    @property
    def samples_kept(self) -> int:
        return min(self.max_samples, int(FULLEST * self.dimensions))

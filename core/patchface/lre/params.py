"""Settings of the paper's methods. The defaults are the paper's, where it gives any."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from patchface.models.engine import Params

Area = Annotated[int, Field(ge=9, le=400)]
Budget = Annotated[float, Field(gt=0, le=1000)]

# A plain choice. Samples that filled a patch's whole space would explain every probe.
FULLEST = 0.8
# Section 5.1.3.
IN_THE_WILD = {"face_size": 32, "patch_areas": [36, 64, 144, 196, 256], "whiten": True}


class PatchParams(Params):
    """What any ensemble of patch subspaces needs."""

    face_size: int | None = Field(
        None, ge=24, le=256, description="Side of the square whose area faces are resized to"
    )
    ridge: float = Field(1e-4, ge=1e-5, le=100)
    max_samples: int = Field(64, ge=1, le=128, description="Most samples kept of a person")
    budgets: tuple[Budget, ...] = Field(
        tuple(float(budget) for budget in range(10, 101, 10)),
        min_length=1,
        max_length=20,
        description="Candidates for the sum of the weights in Eq. 19",
    )
    solver: Literal["newton", "cvxpy"] = "newton"
    generic_rank: int = Field(30, ge=1, le=64, description="Size of the generic-face subspace")


class LreParams(PatchParams):
    photo_defaults: ClassVar[dict[str, Any]] = IN_THE_WILD

    patches: int = Field(500, ge=1, le=2000, description="Random candidates to select from")
    patch_areas: tuple[Area, ...] = Field((225,), min_length=1, max_length=10)
    dimensions: int | None = Field(None, ge=4, le=400, description="Of a random projection")
    whiten: bool = False

    @property
    def samples_kept(self) -> int:
        length = min(self.dimensions or max(self.patch_areas), *self.patch_areas)
        return min(self.max_samples, int(FULLEST * length))


class BoostedLreParams(LreParams):
    steps: int = Field(100, ge=1, le=500, description="S in Algorithm 1")
    epsilon: float = Field(1e-5, gt=0, le=1)


class AdaptiveLreParams(LreParams):
    fading: float = Field(0.2, ge=0, le=1, description="q in Eq. 36")
    gfc_scale: Literal["mean", "printed"] = Field("mean", description="The reading of Section 4.1")

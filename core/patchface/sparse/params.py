"""Settings of the sparse methods."""

from typing import Literal

from pydantic import Field

from patchface.holistic.params import HolisticParams, ProjectionKind
from patchface.models.engine import Params


class CodingParams(Params):
    sparsity: float = Field(0.02, ge=1e-4, le=0.9, description="Relative weight of the l1 term")
    robust: bool = Field(False, description="Let a sparse error explain some of the features")
    solver: Literal["admm", "cvxpy"] = Field("admm", description="cvxpy is the slow reference")
    tolerance: float = Field(5e-3, ge=1e-5, le=0.1, description="ADMM's relative residuals")
    max_iterations: int = Field(500, ge=1, le=5000, description="Of one ADMM solve")


class SrcParams(HolisticParams, CodingParams):
    projection: ProjectionKind | Literal["auto"] = "auto"


class MctParams(SrcParams):
    form: Literal["transfer", "alm"] = Field(
        "transfer", description="Constrain the code (Algorithm 2), or the data (Algorithm 1)"
    )
    scheme: Literal["auto", "shifts", "neighbours", "noise"] = Field(
        "auto", description="What starts the sub-manifold: shifts for images, noise for vectors"
    )
    distance: Literal["geodesic", "euclidean"] = "geodesic"
    neighbours: int = Field(7, ge=1, le=32, description="K, of the graph that geodesics follow")
    rounds: int = Field(5, ge=1, le=20, description="Outer iterations")
    sigma: float = Field(0.25, gt=0, le=100, description="First weight of the manifold term")
    gamma: float = Field(2.0, gt=1, le=4, description="Multiplies sigma after a poor round")
    eta: float = Field(0.5, gt=0, lt=1, description="A good round shrinks the gap to this share")

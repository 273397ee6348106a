"""The l1 problem that SRC and MCT pose, once for each row of a batch:

    minimise ½ |y - z D|² + penalty (|z|₁ + sigma |z - anchor|₁)

D (N, M) holds the atoms as rows. A solver sees the probe y only through its correlations y Dᵀ.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Pull:
    """The manifold term of MCT's Eq. 6."""

    anchor: np.ndarray  # (n, N)
    sigma: np.ndarray  # (n, 1)


@dataclass(frozen=True)
class Lasso:
    correlations: np.ndarray  # (n, N)
    penalty: np.ndarray  # (n, 1)
    pull: Pull | None = None


@dataclass(frozen=True)
class Codes:
    values: np.ndarray  # (n, N)
    dual: np.ndarray  # (n, N): with the values, a warm start for a nearby problem
    converged: np.ndarray  # (n,)

    def repeated(self, times: int) -> "Codes":
        parts = (self.values, self.dual, self.converged)
        return Codes(*(np.repeat(part, times, axis=0) for part in parts))

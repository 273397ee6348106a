"""What the patches say for each person."""

from dataclasses import dataclass

import numpy as np

from patchface.lre.posterior import over_patches
from patchface.stored import stored


@dataclass(frozen=True)
class Evidence:
    """The defaults were chosen by `patchface evaluate --validation --no-weights`."""

    # The sum over patches is raised to this, which makes strangers' evidence nearly normal.
    power: float = stored("power")
    floor: float = stored("floor", 0.01)
    # A patch counts for a person once it is about this many deviations closer than chance. Below
    # that it counts for almost nothing, so a covered patch cannot speak against the right person.
    telling_at: float = stored("telling_at", 2.5)

    def of(self, residuals: np.ndarray, chance: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(T, n, K) residuals, (K, 2) chance levels and (T, n) weights to (n, K) evidence."""
        excess = np.log(residuals)
        excess *= -1 / chance[:, 1]
        excess -= chance[:, 0] / chance[:, 1] + self.telling_at
        # softplus, written so that exp() neither overflows nor goes denormal
        soft = np.clip(excess, -20, 20)
        np.log(np.add(np.exp(soft, out=soft), 1, out=soft), out=soft)
        total = over_patches(np.maximum(soft, excess, out=soft), weights)
        return ((total + self.floor) ** self.power - 1) / self.power


# Where no mean face was learned, all faces tell somewhat for everybody. A power near 0, which is a
# logarithm, would squeeze the right person's lead over that.
EVIDENCE = {"learned": Evidence(0.05), "generic": Evidence(0.5)}

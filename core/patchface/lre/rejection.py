"""The match on which the paper's methods reject strangers, which the paper does not treat.

Eq. 11 sums to one, so it gives a stranger to somebody. Here each patch asks instead whether a
person explains it clearly better than the third-best does. A stranger wins few patches so, and a
second name for the same face takes none away.
"""

from dataclasses import dataclass

import numpy as np

from patchface.lre.posterior import over_patches
from patchface.lre.roster import Roster
from patchface.stored import stored


@dataclass(frozen=True)
class Rejection:
    """In log residuals. The defaults were chosen on the first third of AR, Yale B and LFW-a."""

    rival: int = stored("rival", 2)  # the rank to beat, from 0
    margin: float = stored("margin", 0.1)
    sharpness: float = stored("sharpness", 5.0)
    # Among few people it is easy to come first, so this over the number of rivals is asked too.
    few_people_margin: float = stored("few_people_margin", 1.0)
    # With nobody else enrolled, the person must beat an unrelated patch's level by this.
    lone_margin: float = stored("lone_margin", 1.0)
    surest: float = stored("surest", 0.999)

    def match(
        self, squared: np.ndarray, weights: np.ndarray, chance: np.ndarray, absent: np.ndarray
    ) -> np.ndarray:
        """(n, K) log odds of the vote, from (T, n, K) residuals. The `absent` are no rivals."""
        closeness = -np.log(squared) - chance
        people = int((~absent[0]).sum())
        rank = min(self.rival, people - 1)
        rival: np.ndarray | float = self.lone_margin
        if people > 1:
            rival = -np.partition(np.where(absent, np.inf, -closeness), rank)[..., rank, None]
        lead = closeness - rival - self.margin - self.few_people_margin / (people - rank)
        vote = over_patches(0.5 + 0.5 * np.tanh(self.sharpness / 2 * lead), weights)
        vote = 0.5 + (vote - 0.5) * (2 * self.surest - 1)
        return np.log(vote / (1 - vote))


def chance_by_count(roster: Roster) -> np.ndarray:
    """(K,): the usual chance level of people with as many samples. One's own is too noisy."""
    counts = roster.gather([np.full(len(block), block.bases.shape[2]) for block in roster.blocks])
    chance = roster.fact("chance")[:, 0]
    levels = np.zeros(counts.max() + 1, np.float32)
    for count in np.unique(counts):
        levels[count] = np.median(chance[counts == count])
    return levels[counts]

"""LRE-Boosting (Algorithm 1): Eq. 19 by column generation, one patch a step."""

from collections.abc import Callable

import numpy as np

from patchface.lre.solvers import edges

Solver = Callable[[np.ndarray, float, np.ndarray | None], np.ndarray]


def boost(
    margins: np.ndarray, budget: float, solve: Solver, steps: int, epsilon: float
) -> np.ndarray:
    """(steps taken, T): the weights after each step.

    Each restricted problem is solved in the primal, from which the dual's u and r follow.
    """
    alpha = np.zeros(margins.shape[1])
    chosen: list[int] = []
    path = []
    for _ in range(steps):
        edge = edges(margins, alpha)
        best = int(edge.argmax())
        if chosen and edge[best] < edge[chosen].max() + epsilon:
            break
        chosen.append(best)
        alpha[chosen] = solve(margins[:, chosen], budget, alpha[chosen])
        path.append(alpha.copy())
    return np.array(path)

"""Adaptive-LRE as the paper prints it, in plain NumPy and cvxpy, with its misprints corrected.

It shares no code with the engine. Like the paper, it keeps each person's regression matrix, so
identifying solves no system.
"""

from collections.abc import Mapping, Sequence

import cvxpy as cp
import numpy as np

PATCH_PIXELS = 225
PATCH_WIDTHS = (5, 9, 15, 25, 45)
BUDGETS = range(10, 101, 10)
GENERIC_DIRECTIONS = 30
FADING = 0.2
TINY = 1e-10  # Keeps black patches, and probes that are in the gallery, from dividing by zero.

Window = tuple[slice, slice]


class Transcription:
    def __init__(self, gallery: Mapping[str, Sequence[np.ndarray]], patches: int = 500) -> None:
        self.names = list(gallery)
        images = np.array([image for name in self.names for image in gallery[name]])
        labels = np.repeat(np.arange(len(gallery)), [len(own) for own in gallery.values()])
        windows = random_windows(images.shape[1:], patches)
        posteriors = np.array([left_out_posteriors(cut(images, w), labels) for w in windows])
        alpha = learn_weights(posteriors, labels)

        self.members = []
        for index in np.flatnonzero(alpha > 1e-4 * alpha.max()):
            samples = cut(images, windows[index])
            bases = [samples[labels == person].T for person in range(len(gallery))]
            generic = np.linalg.svd(samples.T, full_matrices=False)[0][:, :GENERIC_DIRECTIONS]
            people = [(basis, regression(basis)) for basis in bases]
            self.members.append((windows[index], alpha[index], people, generic))

    def identify(self, image: np.ndarray) -> str:
        """Eq. 36, with the Generic Face Confidence scaled by the mean residual."""
        posteriors, generic_residuals, alphas = [], [], []
        for window, alpha, people, generic in self.members:
            y = cut(image[None], window)[0]
            residuals = [np.linalg.norm(y - basis @ (solve @ y)) ** 2 for basis, solve in people]
            posteriors.append(posterior(np.array(residuals)))
            generic_residuals.append(np.linalg.norm(y - generic @ (generic.T @ y)) ** 2)
            alphas.append(alpha)
        gfc = np.exp(-np.array(generic_residuals) / (np.mean(generic_residuals) + TINY))
        return self.names[np.argmax(np.array(alphas) ** FADING * gfc @ np.array(posteriors))]


def random_windows(shape: Sequence[int], count: int) -> list[Window]:
    rng = np.random.default_rng(0)
    windows = []
    for width in rng.choice(PATCH_WIDTHS, count):
        height = PATCH_PIXELS // width
        top, left = rng.integers([shape[0] - height + 1, shape[1] - width + 1])
        windows.append((slice(top, top + height), slice(left, left + width)))
    return windows


def cut(images: np.ndarray, window: Window) -> np.ndarray:
    """(n, 225), of unit length."""
    samples = images[:, *window].reshape(len(images), -1).astype(float)
    return samples / (np.linalg.norm(samples, axis=1, keepdims=True) + TINY)


def regression(basis: np.ndarray) -> np.ndarray:
    """Eq. 8: the matrix that takes a patch to its coefficients."""
    return np.linalg.inv(basis.T @ basis + TINY * np.eye(basis.shape[1])) @ basis.T


def posterior(residuals: np.ndarray) -> np.ndarray:
    """Eq. 11, from squared residuals along the last axis."""
    delta = 0.1 * residuals.min(axis=-1, keepdims=True) + TINY
    likelihood = np.exp(-residuals / delta)
    return likelihood / likelihood.sum(axis=-1, keepdims=True)


def left_out_posteriors(samples: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Section 3.2: (N, K). Only a sample's own person is fitted again without it."""
    residuals = np.empty((len(samples), labels.max() + 1))
    for person in range(labels.max() + 1):
        own = np.flatnonzero(labels == person)
        basis = samples[own].T
        residuals[:, person] = ((samples - samples @ regression(basis).T @ basis.T) ** 2).sum(
            axis=1
        )
        for index in own:
            rest, y = samples[own[own != index]].T, samples[index]
            residuals[index, person] = np.linalg.norm(y - rest @ (regression(rest) @ y)) ** 2
    return posterior(residuals)


def learn_weights(posteriors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Eq. 19 for each budget, from (T, N, K) posteriors. The fewest training errors win."""
    gaps = posteriors[:, np.arange(len(labels)), labels].T - 1 / posteriors.shape[2]
    alpha, budget = cp.Variable(len(posteriors), nonneg=True), cp.Parameter()
    problem = cp.Problem(cp.Minimize(cp.log_sum_exp(-gaps @ alpha)), [cp.sum(alpha) <= budget])
    solutions = []
    for budget.value in BUDGETS:
        problem.solve()
        errors = np.sum(np.tensordot(alpha.value, posteriors, 1).argmax(axis=1) != labels)
        solutions.append((errors, np.array(alpha.value)))
    return min(solutions, key=lambda solution: solution[0])[1]

"""Maps learned from the gallery: Randomfaces, Eigenfaces, Fisherfaces, and a whitening."""

from dataclasses import dataclass

import numpy as np

from patchface.holistic.descriptors import unit_rows
from patchface.holistic.params import ProjectionKind
from patchface.stored import stored

# Plain choices. Only training reads them, and a model holds the axes that result.
MOST_AXES = 2048
WHITENING_RIDGE = 0.2  # of the mean variance along an axis
LEAST_RIDGE = 0.01


@dataclass(frozen=True)
class Projection:
    """With no axes, it leaves rows as they are."""

    axes: np.ndarray = stored("axes")  # (r, D)
    # The axes are damped and the rest is kept, instead of the reverse.
    damps: bool = stored("damps", False)

    def apply(self, rows: np.ndarray) -> np.ndarray:
        """Unit rows to unit rows."""
        if self.damps:
            return unit_rows(_damped(rows, self.axes))
        return unit_rows(rows @ self.axes.T) if len(self.axes) else rows


def fit_projection(
    kind: ProjectionKind, rows: np.ndarray, counts: np.ndarray, dimensions: int, seed: int
) -> Projection:
    """`rows` (N, D) holds counts[k] samples of each person k in turn."""
    rng = np.random.default_rng(seed)
    match kind:
        case "none":
            return Projection(np.empty((0, rows.shape[1]), np.float32))
        case "random":
            return Projection(rng.standard_normal((dimensions, rows.shape[1]), np.float32))
        case "pca":
            return Projection(_principal_axes(rows, rng)[0][:dimensions].copy())
        case "whitened":
            return Projection(_whitening_axes(rows, counts, rng), damps=True)
        case "lda":
            whitening = _whitening_axes(rows, counts, rng)
            between, _ = _principal_axes(_damped(_person_means(rows, counts), whitening), rng)
            return Projection(_damped(between[:dimensions], whitening))


def _damped(rows: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return rows - (rows @ axes.T) @ axes


def _whitening_axes(rows: np.ndarray, counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A with I - AᵀA = (I + S / ridge)^(-1/2), for the scatter S of what tells nobody apart.

    That is the variation within a person, and the mean that everyone shares. Directions that the
    gallery does not span stay whole, so people who are enrolled later lose nothing.
    """
    mean = rows.mean(axis=0)
    centres = np.where(counts[:, None] > 1, _person_means(rows, counts), mean)
    deviations = rows - np.repeat(centres, counts, axis=0)
    variance = float(np.vdot(deviations, deviations)) / min(rows.shape)
    ridge = max(WHITENING_RIDGE * variance, LEAST_RIDGE)
    axes, scatter = _principal_axes(deviations, rng, extra=mean[None] * len(rows) ** 0.5)
    return (axes * np.sqrt(1 - (1 + scatter / ridge) ** -0.5)[:, None]).astype(np.float32)


def _person_means(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.stack([person.mean(axis=0) for person in np.split(rows, np.cumsum(counts)[:-1])])


def _principal_axes(
    rows: np.ndarray, rng: np.random.Generator, extra: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvectors (r, D) and eigenvalues of rowsᵀ rows, largest first. `extra` are more rows."""
    if min(rows.shape) > MOST_AXES:
        rows = rng.choice(rows, MOST_AXES, replace=False) * (len(rows) / MOST_AXES) ** 0.5
    if extra is not None:
        rows = np.concatenate([rows, extra])
    few_rows = len(rows) < rows.shape[1]
    values, vectors = np.linalg.eigh(rows @ rows.T if few_rows else rows.T @ rows)
    kept = np.flatnonzero(values > 1e-7 * values[-1])[::-1]
    axes = vectors[:, kept].T
    return unit_rows(axes @ rows if few_rows else axes), values[kept]

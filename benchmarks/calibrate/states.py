"""Fits the classifiers that tell covered eyes, a covered mouth and a turned head."""

from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from patchface.samples import Sample
from patchface.vision import spoiling
from patchface.vision.align import FACE_SIZE, warp, window
from patchface.vision.pipeline import PROFILE_FRAME
from patchface.vision.state import JUDGED, CoverClassifier, StateReader

RIDGE = 7e-4


def _misplaced_sunglasses(face: Sample, rng: np.random.Generator) -> Sample:
    """Haar's cascades take the lenses' lower rims for the eyes, or the whole head for the face."""
    drop, zoom = [(rng.uniform(8, 16), 1.1), (0, rng.uniform(0.6, 0.8))][rng.integers(2)]
    placement = window(np.array([[1, 0, 0], [0, 1, drop]]), FACE_SIZE, zoom)
    return warp(spoiling.sunglasses(face, rng), placement, FACE_SIZE)


OVER_EYES = (spoiling.sunglasses, _misplaced_sunglasses, partial(spoiling.blot, row=52))
OVER_MOUTH = (spoiling.mask, spoiling.mask, partial(spoiling.blot, row=92))
CAMERAS = (None, None, None, spoiling.shrunk, spoiling.dark, spoiling.soft, spoiling.smeared)


def fit_states(frontal: list[Sample], profiles: list[Sample]) -> CoverClassifier:
    """The covers are painted, so that the real ones of AR and MFR2 remain a test."""
    rng, reader = np.random.default_rng(0), StateReader()
    # A profile is told by its first, closer framing too.
    closer = [warp(face, np.linalg.inv(PROFILE_FRAME)[:2], FACE_SIZE) for face in profiles]
    examples = [(face, 0, 0, 1) for face in (profiles + closer) * 4]
    for face in frontal:
        examples += [(face, 0, 0, 0), (face, 1, 0, 0), (face, 0, 1, 0)] * 2
    examples += [(face, 1, 1, 0) for face in frontal[::4]]
    cues = []
    for face, eyes, mouth, _ in examples:
        for spoils in (
            [OVER_EYES] * eyes + [OVER_MOUTH] * mouth + [(_misaligned, _misaligned, None), CAMERAS]
        ):
            spoil = spoils[rng.integers(len(spoils))]
            face = spoil(face, rng) if spoil else face
        cues.append(reader.cues(face)[0])
    labels = np.array([example[1:] for example in examples])
    fitted = np.column_stack([logistic(np.array(cues), labels[:, k]) for k in range(len(JUDGED))])
    return CoverClassifier(fitted[:-1], fitted[-1])


def logistic(cues: np.ndarray, labels: np.ndarray, ridge: float = RIDGE) -> np.ndarray:
    """The weights, and last the bias."""
    mean = cues.mean(axis=0)
    design = np.column_stack([cues - mean, np.ones(len(cues))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, penalised = design @ weights, np.append(weights[:-1], 0)
        value = np.mean(np.logaddexp(0, odds) - labels * odds) + ridge / 2 * penalised @ penalised
        return value, (expit(odds) - labels) @ design / len(labels) + ridge * penalised

    weights = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    return np.append(weights[:-1], weights[-1] - mean @ weights[:-1])


def _misaligned(face: Sample, rng: np.random.Generator) -> Sample:
    placement = np.column_stack([np.eye(2), rng.standard_t(3, 2) * [2, 3]])
    return warp(
        face, window(placement, FACE_SIZE, rng.normal(1.03, 0.07), rng.normal(0, 4)), FACE_SIZE
    )

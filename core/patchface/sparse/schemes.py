"""The three ways to start a probe's sub-manifold (MCT paper, Section 5)."""

import cv2
import numpy as np

from patchface.holistic.descriptors import unit_rows

SHIFTS = [(x * step, y * step) for step in (1, 2) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
DEGREES = (1, -1, 2, -2)
NEAREST = 10
NOISE_DEVIATIONS = 0.001 + 0.0005 * np.arange(20)


def moved_copies(grey: np.ndarray) -> list[np.ndarray]:
    """Scheme 1: the image shifted by one and two pixels, and turned by one and two degrees."""
    height, width = grey.shape
    centre = ((width - 1) / 2, (height - 1) / 2)
    moves = [np.array([[1, 0, x], [0, 1, y]], float) for x, y in SHIFTS]
    moves += [cv2.getRotationMatrix2D(centre, degrees, 1) for degrees in DEGREES]
    return [
        cv2.warpAffine(grey, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
        for move in moves
    ]


def nearest_atoms(features: np.ndarray, atoms: np.ndarray) -> np.ndarray:
    """Scheme 2, (n, C, M). From the gallery, so that no probe bears on another's answer."""
    return atoms[np.argsort(-features @ atoms.T, axis=1, kind="stable")[:, :NEAREST]]


def noisy_copies(features: np.ndarray, seed: int) -> np.ndarray:
    """Scheme 3, (n, C, M): the nearer half of twenty noisy copies. All probes get one noise."""
    shape = (len(NOISE_DEVIATIONS), features.shape[1])
    noise = np.random.default_rng(seed).normal(scale=NOISE_DEVIATIONS[:, None], size=shape)
    smallest = noise[np.argsort(np.linalg.norm(noise, axis=1))[:NEAREST]]
    return unit_rows(features[:, None] + smallest.astype(np.float32))

"""The three ways to start a probe's sub-manifold (MCT paper, Section 5)."""

from dataclasses import dataclass

import cv2
import numpy as np

from patchface.holistic.descriptors import unit_rows
from patchface.stored import stored

DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1))


@dataclass(frozen=True)
class Schemes:
    """The defaults are the paper's."""

    pixels: tuple[int, ...] = stored("pixels", (1, 2))
    degrees: tuple[float, ...] = stored("degrees", (1.0, 2.0))
    nearest: int = stored("nearest", 10)
    noises: int = stored("noises", 20)
    least_noise: float = stored("least_noise", 0.001)  # with `noise_step`, standard deviations
    noise_step: float = stored("noise_step", 0.0005)

    def moved_copies(self, grey: np.ndarray) -> list[np.ndarray]:
        """Scheme 1: the image shifted in each direction, and turned each way."""
        height, width = grey.shape
        centre = ((width - 1) / 2, (height - 1) / 2)
        shifts = [(x * step, y * step) for step in self.pixels for x, y in DIRECTIONS]
        turns = [sign * degrees for degrees in self.degrees for sign in (1, -1)]
        moves = [np.array([[1, 0, x], [0, 1, y]], float) for x, y in shifts]
        moves += [cv2.getRotationMatrix2D(centre, turn, 1) for turn in turns]
        return [
            cv2.warpAffine(grey, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
            for move in moves
        ]

    def nearest_atoms(self, features: np.ndarray, atoms: np.ndarray) -> np.ndarray:
        """Scheme 2, (n, C, M). From the gallery, so that no probe bears on another's answer."""
        return atoms[np.argsort(-features @ atoms.T, axis=1, kind="stable")[:, : self.nearest]]

    def noisy_copies(self, features: np.ndarray, seed: int) -> np.ndarray:
        """Scheme 3, (n, C, M): the nearest of the noisy copies. All probes get one noise."""
        deviations = self.least_noise + self.noise_step * np.arange(self.noises)
        shape = (self.noises, features.shape[1])
        noise = np.random.default_rng(seed).normal(scale=deviations[:, None], size=shape)
        smallest = noise[np.argsort(np.linalg.norm(noise, axis=1))[: self.nearest]]
        return unit_rows(features[:, None] + smallest.astype(np.float32))

"""What protocols do to an image: covers, poor cameras and framing. All of these are simulations."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from patchface.vision.colour import as_grey

LFW_FACE_HEIGHT = 120


@dataclass(frozen=True)
class NoiseBlocks:
    """Squares of Gaussian noise at random places, as many as Eq. 37 of the LRE paper says."""

    side: int

    def count(self, area: int) -> int:
        return max(round(0.4 * area / self.side**2), 3)

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        height, width = image.shape[:2]
        covered = image.copy()
        for _ in range(self.count(height * width)):
            top, left = rng.integers([height - self.side + 1, width - self.side + 1])
            block = covered[top : top + self.side, left : left + self.side]
            block[...] = np.clip(np.rint(rng.normal(128, 64, block.shape)), 0, 255)
        return covered


@dataclass(frozen=True)
class Band:
    """One random colour over rows `top` to `bottom` and columns 80 to 170 of an LFW photo."""

    top: int
    bottom: int

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        covered = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
        covered[self.top : self.bottom, 80:170] = rng.integers(256, size=3)
        return covered


@dataclass(frozen=True)
class Centre:
    side: int

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        top, left = ((length - self.side) // 2 for length in image.shape[:2])
        return image[top : top + self.side, left : left + self.side]


@dataclass(frozen=True)
class Pasted:
    """In the middle of a grey photo."""

    side: int = 250

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        photo = np.full((self.side, self.side, *image.shape[2:]), 128, np.uint8)
        top, left = ((self.side - length) // 2 for length in image.shape[:2])
        photo[top : top + image.shape[0], left : left + image.shape[1]] = image
        return photo


@dataclass(frozen=True)
class Blur:
    deviation: int

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return cv2.GaussianBlur(image, (0, 0), self.deviation)


@dataclass(frozen=True)
class Camera:
    """A poor camera's view of an LFW photo."""

    face_height: int
    shake: int = 0  # the length in pixels of a line blur, at a random angle
    night: bool = False

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        scale = self.face_height / LFW_FACE_HEIGHT
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if self.shake:
            level = np.zeros((self.shake, self.shake), np.float32)
            level[self.shake // 2] = 1
            turn = cv2.getRotationMatrix2D([self.shake // 2] * 2, rng.uniform(0, 180), 1)
            line = cv2.warpAffine(level, turn, level.shape)
            image = cv2.filter2D(image, -1, line / line.sum())
        if self.night:
            image = np.clip(np.rint(rng.normal(0.6 * as_grey(image), 5)), 0, 255).astype(np.uint8)
        file = io.BytesIO()
        Image.fromarray(image).save(file, "JPEG", quality=50 if self.night else 75)
        return np.asarray(Image.open(file))

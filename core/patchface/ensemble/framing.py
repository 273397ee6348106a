"""Where the face lies in a gallery's samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from patchface.samples import InputKind, People, Sample
from patchface.stored import stored
from patchface.vision import Vision
from patchface.vision.align import FACE_SIZE, warp_crop

WHOLE = np.eye(2, 3) * FACE_SIZE


@dataclass(frozen=True)
class Framing:
    alignment: np.ndarray = stored("alignment")  # (2, 3): fractions of a sample -> the template
    # Ellipses on the template, as centre and half-axes. Plain choices.
    face: tuple[float, ...] = stored("face", (56, 63, 42, 54))
    eyes: tuple[int, ...] = stored("eyes", (56, 51, 50, 16))
    lower_face: tuple[int, ...] = stored("lower_face", (56, 96, 50, 34))

    @classmethod
    def found(cls, people: People, input: InputKind, vision: Vision) -> Self | None:
        """None for crops that show no faces."""
        if input == "photo":
            return cls(WHOLE)
        alignment = vision.crop_alignment([face for samples in people for face in samples])
        return None if alignment is None else cls(alignment)

    def on_template(self, faces: Sequence[Sample]) -> np.ndarray:
        aligned = (FACE_SIZE, FACE_SIZE, 3) if np.array_equal(self.alignment, WHOLE) else None
        return np.stack(
            [face if face.shape == aligned else warp_crop(face, self.alignment) for face in faces]
        )

    def reach(self, boxes: np.ndarray, ellipse: tuple[float, ...]) -> np.ndarray:
        """(T,): where each box's centre lies, from 0 in the ellipse's middle to 1 on its edge."""
        centres = (boxes[:, :2] + boxes[:, 2:] / 2) @ self.alignment[:, :2].T + self.alignment[:, 2]
        return np.linalg.norm((centres - ellipse[:2]) / ellipse[2:], axis=1)

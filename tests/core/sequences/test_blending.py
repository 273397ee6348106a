import cv2
import numpy as np

from patchface.sequences.blending import blended
from tests.support.faces import orl_face


def test_frames_that_were_placed_differently_blend_into_the_sharp_face(orl):
    face = cv2.cvtColor(cv2.resize(orl_face(orl, 2), (112, 112)), cv2.COLOR_GRAY2RGB)
    rng, frames = np.random.default_rng(0), []
    for degrees, zoom, shift in [(3, 1, 2), (-3, 1, -2), (0, 1.04, -3), (0, 0.96, 3)]:
        move = cv2.getRotationMatrix2D((56, 56), degrees, zoom) + np.array([0, 0, shift])
        moved = cv2.warpAffine(face, move, (112, 112), borderMode=cv2.BORDER_REPLICATE)
        frames.append(rng.normal(moved, 8).clip(0, 255).astype(np.uint8))

    def error(image):
        return np.std(np.subtract(image, face, dtype=float)[12:-12, 12:-12])

    assert error(blended(frames, np.ones(4))) < min(6, error(np.mean(frames, axis=0)) / 2)


def test_frames_that_cannot_be_fitted_are_averaged_as_they_lie():
    frames = [np.full((112, 112, 3), level, np.uint8) for level in (40, 80)]
    assert (blended(frames, np.array([3, 1])) == 50).all()

"""Crops that show nothing, which no method may name."""

import cv2
import numpy as np

from patchface.samples import Sample

# A plain choice. Neighbouring pixels correlate by well over this in any picture but noise.
LEAST_CORRELATION = 0.3


def is_blank_or_noise(image: Sample) -> bool:
    height, width = image.shape[:2]
    # Averaging brings a dark face out of its sensor noise. Whole blocks keep noise uncorrelated.
    block = max(min(height, width) // 24, 1)
    rows, columns = height // block, width // block
    whole = image[: rows * block, : columns * block].astype(np.float32)
    small = cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)
    small = small.reshape(rows, columns, -1).sum(axis=2)
    small -= small.mean()
    energy = np.vdot(small, small)
    together = np.vdot(small[1:], small[:-1]) + np.vdot(small[:, 1:], small[:, :-1])
    return bool(energy < 0.01 * small.size or together < 2 * LEAST_CORRELATION * energy)

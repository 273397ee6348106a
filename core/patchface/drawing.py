"""A picture of a decision: each face with its name, tinted by where the weight lay."""

from collections.abc import Sequence

import cv2
import numpy as np

from patchface.models.results import Identification, Patches
from patchface.vision.align import FACE_SIZE
from patchface.vision.colour import as_rgb
from patchface.vision.decode import ImageLimits, encode_png
from patchface.vision.faces import Face
from patchface.vision.picture import open_picture

# The picture's longer side is brought within these, so that its labels can be read.
SMALLEST_SIDE, LARGEST_SIDE = 512, 2048
NAMED, STRANGER, TEXT = (22, 128, 84), (190, 74, 20), (255, 255, 255)
HEAT_OPACITY = 0.55
MAX_LABEL_LENGTH = 40
# The upload has passed the caller's limits when its faces were read.
ANY_SIZE = ImageLimits(max_pixels=2**32)


def explain_png(
    data: bytes, faces: Sequence[Face], identifications: Sequence[Identification]
) -> bytes:
    """The upright upload as a PNG. Yellow counted most in a decision, and black least."""
    with open_picture(data, ANY_SIZE) as picture:
        canvas = as_rgb(picture.fitted(LARGEST_SIDE)).copy()
    if (zoom := SMALLEST_SIDE / max(picture.size)) > 1:
        canvas = cv2.resize(canvas, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    scale = 1 / picture.scale_of(canvas)
    answers = list(zip(faces, identifications, strict=True))
    for face, answer in answers:
        if answer.patches.weight.any():
            _tint(canvas, _heat(answer.patches), face.transform * scale)
    for face, answer in reversed(answers):
        _frame(canvas, np.rint(np.reshape(face.box, (2, 2)) * scale.T).astype(int), answer)
    return encode_png(canvas)


def _heat(patches: Patches) -> np.ndarray:
    """(112, 112, 4): on the aligned face, the colour of the weight on each pixel, and opacity."""
    centres = (np.arange(FACE_SIZE) + 0.5) / FACE_SIZE
    x, y, width, height = patches.boxes.T[:, :, None]
    columns = (x <= centres) & (centres < x + width)
    rows = (y <= centres) & (centres < y + height)

    def spread(values: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur((rows.T * values) @ columns, (0, 0), FACE_SIZE / 50)

    # The mean over the patches on a pixel: a sum would only show where they crowd.
    cover = spread(np.ones(len(patches.weight)))
    weight = spread(patches.weight) / np.maximum(cover, 1e-6)
    # A few heavy patches must not leave all the others dark.
    heat = (weight / max(np.quantile(weight, 0.95), 1e-12)).clip(0, 1) ** 0.7
    colours = cv2.applyColorMap((235 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
    from_middle = (2 * centres - 1) ** 6
    fade = (3 * (1 - (from_middle[:, None] + from_middle) ** 0.5)).clip(0, 1)
    opacity = (255 * HEAT_OPACITY * cover.clip(0, 1) * fade).astype(np.uint8)
    return np.dstack([colours, opacity])


def _tint(canvas: np.ndarray, heat: np.ndarray, transform: np.ndarray) -> None:
    corners = transform @ [[0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 1, 1]]
    left, top = np.floor(corners.min(axis=1)).clip(0).astype(int)
    right, bottom = np.ceil(corners.max(axis=1)).clip(0).astype(int)
    region = canvas[top:bottom, left:right]
    if region.size:
        onto_region = transform / [FACE_SIZE, FACE_SIZE, 1] - [[0, 0, left], [0, 0, top]]
        onto_region[:, 2] += onto_region[:, :2].sum(axis=1) / 2 - 0.5
        layer = cv2.warpAffine(heat, onto_region, region.shape[1::-1])
        opacity = layer[..., 3:] / np.float32(255)
        region[:] = region * (1 - opacity) + layer[..., :3] * opacity


def _frame(canvas: np.ndarray, box: np.ndarray, answer: Identification) -> None:
    (left, top), (width, height) = box.tolist()
    colour = STRANGER if answer.subject is None else NAMED
    size = int(np.clip(width / 9, 12, max(canvas.shape) / 26))
    cv2.rectangle(canvas, (left, top, width, height), colour, max(size // 8, 2))

    name = "unknown" if answer.subject is None else answer.subject
    if len(name) > MAX_LABEL_LENGTH:
        name = name[: MAX_LABEL_LENGTH - 1] + "…"
    label = name if answer.subject is None else f"{name}  {answer.confidence:.2f}"
    font, padding = cv2.FontFace("sans"), size // 3
    label_width = cv2.getTextSize((0, 0), label, (0, size), font, size, 500)[2] + 2 * padding
    label_height = size + 2 * padding
    left = max(min(left - 1, canvas.shape[1] - label_width), 0)
    top = max(top - label_height, 0)
    cv2.rectangle(canvas, (left, top, label_width, label_height), colour, cv2.FILLED)
    baseline = (left + padding, top + padding + round(0.85 * size))
    cv2.putText(canvas, label, baseline, TEXT, font, size, 500)

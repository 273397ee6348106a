"""Arrays and Pillow images, as the pixels that their files would give."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from patchface.samples import check_samples
from patchface.vision.colour import in_srgb, plain_pixels, without_alpha
from patchface.vision.decode import orientation_of, upright
from patchface.vision.formats import decoder_errors


def pixels_of(image: ArrayLike | Image.Image) -> np.ndarray:
    """Upright, in sRGB, and (height, width) or (height, width, 3) uint8."""
    if isinstance(image, Image.Image):
        with decoder_errors():  # Pillow reads a file only now.
            pixels = upright(plain_pixels(image), orientation_of(image))
        return in_srgb(pixels, image.info.get("icc_profile"))
    array = np.asarray(image)
    if array.ndim != 3 or array.shape[2] not in (1, 4):
        return check_samples([array], "crop")[0]
    rows = check_samples([array.reshape(len(array), array.shape[1] * array.shape[2])], "crop")[0]
    return rows if array.shape[2] == 1 else without_alpha(rows.reshape(array.shape))

"""From the bytes of an image file to upright 8-bit pixels, however the file was saved."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps

from patchface.errors import InputError

pi_heif.register_heif_opener()
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF", "PPM")


@dataclass(frozen=True)
class ImageLimits:
    max_pixels: int = 120_000_000
    max_faces: int = 200


DEFAULT_LIMITS = ImageLimits()


def decode_image(data: bytes, limits: ImageLimits = DEFAULT_LIMITS) -> np.ndarray:
    """(height, width) for an image without colour, else (height, width, 3) RGB."""
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=FORMATS))
        return np.asarray(image if image.mode == "L" else image.convert("RGB"))
    except Exception as error:
        raise InputError("invalid_image", "The file is not an image, or is damaged.") from error


def encode_png(pixels: np.ndarray) -> bytes:
    """Lossless, and with nothing but the pixels."""
    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", bgr)[1].tobytes()


def as_rgb(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels


def as_grey(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def looks_like_image(start: bytes) -> bool:
    """Whether a file's first bytes are those of a supported format."""
    Image.init()
    return any(Image.OPEN[name][1](start) is True for name in FORMATS)

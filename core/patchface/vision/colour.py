"""Every pixel format as 8-bit grey or RGB, looking as it does in an image viewer."""

import io
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageCms


def plain_pixels(image: Image.Image) -> np.ndarray:
    """(height, width) or (height, width, 3) uint8. What is transparent shows white."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit(image)
    if image.mode == "CMYK" and (transform := _transform(image.info.get("icc_profile"), "CMYK")):
        return np.asarray(transform.apply(image))
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new(mode, image.size, "white")
        image.paste(layer, mask=layer)
    return np.asarray(image if image.mode == mode else image.convert(mode))


def in_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """Plain pixels under their ICC profile, with one channel if they hold no colour."""
    if transform := _transform(profile, "L" if pixels.ndim == 2 else "RGB"):
        converted = np.asarray(transform.apply(Image.fromarray(pixels)))
        pixels = converted if _has_colour(pixels) else as_grey(converted)
    return pixels if _has_colour(pixels) else as_grey(pixels)


def as_rgb(pixels: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels


def as_grey(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _has_colour(pixels: np.ndarray) -> bool:
    # A sparse sample settles it for nearly every colour photo.
    return pixels.ndim == 3 and any(
        (part[..., 0] != part[..., 1]).any() or (part[..., 0] != part[..., 2]).any()
        for part in (pixels[::16, ::16], pixels)
    )


def _eight_bit(image: Image.Image) -> np.ndarray:
    """Deep grey, which Pillow's own conversion would clip."""
    values = np.asarray(image)
    if image.mode == "F" or (image.mode == "I" and image.format == "TIFF"):
        # Floats and 32-bit integers name no white: take the first usual one that fits.
        values = np.nan_to_num(values).clip(0)
        brightest = float(values.max())
        white = next(white for white in (1, 255, 65_535, brightest) if brightest <= white)
        return np.rint(values * np.float32(255 / white)).astype(np.uint8)
    pixels = (values >> 8).astype(np.uint8)
    pixels[values == image.info.get("transparency", -1)] = 255
    return pixels


@lru_cache(maxsize=8)
def _transform(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None when the profile is absent, broken, for another mode, or sRGB already."""
    if not profile:
        return None
    try:
        transform = ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return None
    levels = np.arange(0, 256, 51, dtype=np.uint8)
    swatch = Image.fromarray(np.stack(np.meshgrid(*[levels] * 3), -1).reshape(1, -1, 3))
    swatch = swatch.convert(mode)
    change = cv2.absdiff(np.asarray(transform.apply(swatch)), np.asarray(swatch.convert("RGB")))
    return transform if change.max() > 2 else None

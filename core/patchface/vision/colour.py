"""Every pixel format as 8-bit grey or RGB, looking as it does in an image viewer."""

import io
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageCms

# A large image is converted a strip at a time, so that the steps' copies stay small.
STRIP_PIXELS = 1_000_000
# The depths at which cameras write their values, unscaled, into 16 bits.
SENSOR_BITS = (8, 10, 12, 14)


def plain_pixels(image: Image.Image) -> np.ndarray:
    """(height, width) or (height, width, 3) uint8. What is transparent shows white."""
    image.load()
    if image.mode == "F" or (image.mode == "I" and image.format == "TIFF"):
        return _from_any_range(image)
    if image.mode.startswith("I"):
        return _from_16_bits(image)
    return _converted(image, _plain)


def without_alpha(rgba: np.ndarray) -> np.ndarray:
    return _converted(rgba, _plain)


def in_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """Plain pixels under their ICC profile, with one channel if they hold no colour."""
    if transform := _transform(profile, "L" if pixels.ndim == 2 else "RGB"):
        converted = _converted(pixels, lambda strip: np.asarray(transform.apply(strip)))
        pixels = converted if _has_colour(pixels) else as_grey(converted)
    return pixels if _has_colour(pixels) else as_grey(pixels)


def may_be_shallow(high: np.ndarray) -> bool:
    """Whether the high bytes of 16-bit values leave room for a sensor of fewer bits."""
    return 8 + int(high.max()).bit_length() <= SENSOR_BITS[-1]


def top_bits(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """The top 8 of the bits that 16-bit values use, from their two bytes, which it may reuse."""
    widened_from_8_bits = not low.any() or cv2.norm(high, low, cv2.NORM_INF) == 0
    if widened_from_8_bits or not may_be_shallow(high):
        return high
    used = 8 + int(high.max()).bit_length()
    dropped = next(bits for bits in SENSOR_BITS if bits >= used) - 8
    high, low = (np.require(part, requirements="W") for part in (high, low))
    high <<= 8 - dropped
    low >>= dropped
    high |= low
    return high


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


def _converted(
    source: Image.Image | np.ndarray, convert: Callable[[Image.Image], np.ndarray]
) -> np.ndarray:
    """What `convert` gives for the whole of `source`."""
    width, height = source.size if isinstance(source, Image.Image) else source.shape[1::-1]
    rows = max(STRIP_PIXELS // width, 1)
    if height <= rows:
        return convert(source if isinstance(source, Image.Image) else Image.fromarray(source))
    for top in range(0, height, rows):
        if isinstance(source, Image.Image):
            strip = convert(source.crop((0, top, width, min(top + rows, height))))
        else:
            strip = convert(Image.fromarray(source[top : top + rows]))
        if top == 0:
            whole = np.empty((height, *strip.shape[1:]), strip.dtype)
        whole[top : top + rows] = strip
    return whole


def _plain(image: Image.Image) -> np.ndarray:
    if image.mode == "CMYK" and (transform := _transform(image.info.get("icc_profile"), "CMYK")):
        return np.asarray(transform.apply(image))
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        image = Image.new(mode, image.size, "white")
        image.paste(layer, mask=layer)
    return np.asarray(image if image.mode == mode else image.convert(mode))


def _from_16_bits(image: Image.Image) -> np.ndarray:
    """Deep grey, which Pillow's own conversion would clip."""
    high = _converted(image, lambda strip: (np.asarray(strip) >> 8).astype(np.uint8))
    pixels = top_bits(high, _converted(image, lambda strip: np.asarray(strip).astype(np.uint8)))
    if (hidden := image.info.get("transparency")) is not None:
        pixels[_converted(image, lambda strip: np.asarray(strip) == hidden)] = 255
    return pixels


def _from_any_range(image: Image.Image) -> np.ndarray:
    """Floats and 32-bit integers name no white, so the first usual one that fits is taken."""

    def values(strip: Image.Image) -> np.ndarray:
        return np.nan_to_num(np.asarray(strip)).clip(0)

    brightest = float(_converted(image, lambda strip: values(strip).max(axis=1)).max())
    usual = (2**bits - 1 for bits in (1, *SENSOR_BITS, 16))
    scale = np.float32(255 / next((white for white in usual if brightest <= white), brightest))
    return _converted(image, lambda strip: np.rint(values(strip) * scale).astype(np.uint8))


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

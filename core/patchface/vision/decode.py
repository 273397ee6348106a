"""From the bytes of an image file to upright 8-bit pixels, however the file was saved."""

import sys
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.WebPImagePlugin import WebPImageFile

from patchface.vision.budget import room_for
from patchface.vision.colour import in_srgb, may_be_shallow, plain_pixels, top_bits, without_alpha
from patchface.vision.formats import ImageLimits, decoder_errors, open_image
from patchface.vision.jpeg import with_ending

DEFAULT_LIMITS = ImageLimits()
Orientation = tuple[bool, int | None]  # whether to transpose, and then OpenCV's code for a flip
AS_STORED: Orientation = (False, None)
# By EXIF's numbers.
ORIENTATIONS: dict[int, Orientation] = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}
# Pillow keeps the high byte of 16-bit colour. Told the other byte order, it keeps the low one.
OTHER_BYTE_ORDER = {
    "RGB;16B": "RGB;16L",
    "RGB;16L": "RGB;16B",
    "RGB;16N": "RGB;16B" if sys.byteorder == "little" else "RGB;16L",
}
# As small as the default for a face, and a quarter quicker both ways.
QUICK_PNG = (
    *(cv2.IMWRITE_PNG_COMPRESSION, 1),
    *(cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_HUFFMAN_ONLY),
    *(cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP),
)


@dataclass(frozen=True)
class Decoded:
    pixels: np.ndarray  # upright, and not yet under their profile
    reduction: int  # how many pixels of the file lie along one of these
    size: tuple[int, int]  # the upright width and height in full
    profile: bytes | None


def decode_image(data: bytes, limits: ImageLimits = DEFAULT_LIMITS) -> np.ndarray:
    """In sRGB: (height, width) for an image without colour, else (height, width, 3)."""
    with room_for(open_image(data, limits)):
        decoded = decode(data, limits)
        return in_srgb(decoded.pixels, decoded.profile)


def decode(data: bytes, limits: ImageLimits, reduction: int = 1) -> Decoded:
    """The first frame. A JPEG comes up to `reduction` times smaller, which spares most work."""
    image = open_image(data, limits)
    width, height = image.size
    with decoder_errors():
        if isinstance(image, JpegImageFile):
            if (ended := with_ending(data, image)) is not data:
                image = open_image(ended, limits)
            image.draft(None, (max(width // reduction, 1), max(height // reduction, 1)))
            pixels, reduction = plain_pixels(image), image.decoderconfig[0]
        else:
            pixels, reduction = _pixels(image, data, limits), 1
            width, height = image.size
    orientation, profile = orientation_of(image), image.info.get("icc_profile")
    del image  # Its copy of the pixels goes before turning makes another.
    size = (height, width) if orientation[0] else (width, height)
    return Decoded(
        upright(pixels, orientation),
        reduction,
        size,
        profile if isinstance(profile, bytes) else None,
    )


def upright(pixels: np.ndarray, orientation: Orientation) -> np.ndarray:
    transposed, flip = orientation
    if transposed:
        pixels = cv2.transpose(pixels)
        return pixels if flip is None else cv2.flip(pixels, flip, dst=pixels)
    return pixels if flip is None else cv2.flip(pixels, flip)


def encode_png(pixels: np.ndarray) -> bytes:
    """Lossless, and with nothing but the pixels."""
    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", bgr, QUICK_PNG)[1].tobytes()


def _pixels(image: ImageFile, data: bytes, limits: ImageLimits) -> np.ndarray:
    if isinstance(image, WebPImageFile) and not image.is_animated:
        return _webp_pixels(data)
    deep = image.mode == "RGB" and not image.has_transparency_data and _low_byte_tiles(image)
    if not deep:
        return plain_pixels(image)
    high = plain_pixels(open_image(data, limits))
    if not may_be_shallow(high):
        del high
        return plain_pixels(image)
    image.tile = deep
    return top_bits(high, plain_pixels(image))


def _low_byte_tiles(image: ImageFile) -> list:
    """How to read the low bytes of an image in 16-bit colour. Empty for any other."""
    tiles = []
    for tile in image.tile:
        layout, *rest = tile.args if isinstance(tile.args, tuple) else (tile.args,)
        if layout in OTHER_BYTE_ORDER:
            tiles.append(tile._replace(args=(OTHER_BYTE_ORDER[layout], *rest)))
    return tiles


def _webp_pixels(data: bytes) -> np.ndarray:
    """OpenCV gives the same pixels as Pillow, which holds four copies of them."""
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("its pixels cannot be read")
    if pixels.shape[2] == 4:
        return without_alpha(cv2.cvtColor(pixels, cv2.COLOR_BGRA2RGBA, dst=pixels))
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def orientation_of(image: Image.Image) -> Orientation:
    """Read after loading, by when the TIFF and HEIF decoders have applied and cleared it."""
    try:
        return ORIENTATIONS.get(int(image.getexif().get(ExifTags.Base.Orientation, 1)), AS_STORED)
    except Exception:  # Editors often leave broken EXIF beside sound pixels.
        return AS_STORED

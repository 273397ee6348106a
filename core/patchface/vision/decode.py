"""From the bytes of an image file to upright 8-bit pixels, however the file was saved."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError

from patchface.errors import InputError, LimitError
from patchface.vision.colour import in_srgb, plain_pixels

pi_heif.register_heif_opener()
# ImageLimits decides what is too large.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

# No other decoder ever sees an upload. MPO opens as JPEG, and PGM as PPM.
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF", "PPM")
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, GIF, BMP, TIFF or PGM"
MAX_SIDE = 65_535
# EXIF's orientations, as whether to transpose and then OpenCV's code for the flip.
ORIENTATIONS = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}


@dataclass(frozen=True)
class ImageLimits:
    max_pixels: int = 120_000_000
    max_faces: int = 256


DEFAULT_LIMITS = ImageLimits()


@dataclass(frozen=True)
class Decoded:
    pixels: np.ndarray  # upright, and not yet under their profile
    reduction: int  # how many pixels of the file lie along one of these
    size: tuple[int, int]  # the upright width and height in full
    profile: bytes | None


def decode_image(data: bytes, limits: ImageLimits = DEFAULT_LIMITS) -> np.ndarray:
    """In sRGB: (height, width) for an image without colour, else (height, width, 3)."""
    decoded = decode(open_image(data, limits))
    return in_srgb(decoded.pixels, decoded.profile)


def open_image(data: bytes, limits: ImageLimits) -> Image.Image:
    """Read the header alone, and refuse an image that is too large."""
    if not data:
        raise InputError("invalid_image", f"The file is empty. Send a {FORMAT_NAMES} image.")
    if not looks_like_image(data[:32]):
        raise InputError(
            "invalid_image",
            f"The file is not an image in a supported format. Send a {FORMAT_NAMES} image.",
        )
    with _decoder_errors():
        image = Image.open(io.BytesIO(data), formats=FORMATS)
    if image.width * image.height > limits.max_pixels or max(image.size) > MAX_SIDE:
        raise LimitError(
            "image_too_large",
            f"The image is {image.width}x{image.height}, and the limit is {limits.max_pixels:,} "
            f"pixels, with {MAX_SIDE:,} on a side. Scale it down.",
        )
    return image


def decode(image: Image.Image, reduction: int = 1) -> Decoded:
    """The first frame. A JPEG comes up to `reduction` times smaller, which spares most work."""
    width, height = image.size
    with _decoder_errors():
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            image.draft(None, (max(width // reduction, 1), max(height // reduction, 1)))
            reduction = image.decoderconfig[0]
            image.load()
        else:
            image.load()
            reduction, (width, height) = 1, image.size
        pixels = plain_pixels(image)
    transposed, flip = ORIENTATIONS.get(_orientation(image), (False, None))
    if transposed:
        pixels, width, height = cv2.transpose(pixels), height, width
    if flip is not None:
        pixels = cv2.flip(pixels, flip)
    profile = image.info.get("icc_profile")
    return Decoded(
        pixels, reduction, (width, height), profile if isinstance(profile, bytes) else None
    )


def looks_like_image(start: bytes) -> bool:
    """Whether a file's first bytes are those of a supported format."""
    # BMP's signature is two letters, with which text may start too. Its header holds zeros.
    if start.startswith(b"BM") and 0 not in start:
        return False
    Image.init()
    signatures = (Image.OPEN[name][1] for name in FORMATS)
    return any(accepts and accepts(start) is True for accepts in signatures)


def encode_png(pixels: np.ndarray) -> bytes:
    """Lossless, and with nothing but the pixels."""
    bgr = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".png", bgr)[1].tobytes()


def _orientation(image: Image.Image) -> int:
    """Read after loading, by when the TIFF and HEIF decoders have applied and cleared it."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Editors often leave broken EXIF beside sound pixels.
        return 1


@contextmanager
def _decoder_errors() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise LimitError(
            "image_too_large", "The image has more pixels than can be decoded. Scale it down."
        ) from error
    except MemoryError:
        raise
    except Exception as error:  # Each decoder has its own ways to fail on stray bytes.
        cause = "" if isinstance(error, UnidentifiedImageError) else f" ({str(error).strip()})"
        raise InputError(
            "invalid_image", f"The image is truncated or damaged{cause}. Save or send it again."
        ) from error

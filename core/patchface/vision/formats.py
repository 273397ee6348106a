"""Which decoder an image file goes to, and whether its header is within the limits."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pillow_heif
from PIL import Image
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile, get_sampling
from PIL.TiffImagePlugin import ROWSPERSTRIP, TILELENGTH, TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from patchface.errors import InputError, LimitError
from patchface.vision.containers import container_of

# No other decoder ever sees an upload, but HEIF's. MPO opens as JPEG, and PGM as PPM.
PILLOW_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM")
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, GIF, BMP, TIFF or PGM"
MAX_SIDE = 65_535
TRANSPARENT_WEBP, HEAVY, HEAVIEST = 1.2, 1.5, 2.3


@dataclass(frozen=True)
class ImageLimits:
    max_pixels: int = 120_000_000
    max_faces: int = 256


def open_image(data: bytes, limits: ImageLimits) -> ImageFile:
    """Read the header alone, and refuse an image that is too large."""
    if not data:
        raise InputError("invalid_image", f"The file is empty. Send a {FORMAT_NAMES} image.")
    if not looks_like_image(data[:32]):
        if container_of(data):
            raise InputError(
                "invalid_image",
                "The file is a clip, not an image. Send it as the `video` of /identify/sequence.",
            )
        raise InputError(
            "invalid_image",
            f"The file is not an image in a supported format. Send a {FORMAT_NAMES} image.",
        )
    with decoder_errors():
        image = _read_header(data)
    most = int(limits.max_pixels / memory_weight(image))
    if image.width * image.height > most or max(image.size) > MAX_SIDE:
        raise LimitError(
            "image_too_large",
            f"The image is {image.width}x{image.height}, and the limit for its kind is {most:,} "
            f"pixels, with {MAX_SIDE:,} on a side. Scale it down.",
        )
    return image


def memory_weight(image: ImageFile) -> float:
    """How many ordinary pixels one of this image's counts as, for the memory that it takes."""
    # The measured peaks are 8 bytes a pixel for most files, 13 for heavy ones and 21 at most.
    if isinstance(image, JpegImageFile):
        # All of a progressive file's coefficients are held, beside its pixels.
        subsampled = image.mode == "L" or get_sampling(image) in (1, 2)
        return HEAVY if image.info.get("progressive") and not subsampled else 1
    if isinstance(image, TiffImageFile):
        rows = image.tag_v2.get(TILELENGTH, image.tag_v2.get(ROWSPERSTRIP, image.height))
        if image.use_load_libtiff and 4 * rows > image.height:
            return HEAVY
    if image.format == "HEIF":
        plain = image.info["bit_depth"] == 8 and image.info.get("chroma", 420) == 420
        return 1 if plain and not image.has_transparency_data else HEAVIEST
    if image.format == "AVIF" or (isinstance(image, WebPImageFile) and image.is_animated):
        return HEAVIEST
    if image.format == "WEBP" and image.has_transparency_data:
        return TRANSPARENT_WEBP
    return HEAVY if any("RGB;16" in str(tile.args) for tile in image.tile) else 1


def looks_like_image(start: bytes) -> bool:
    """Whether a file's first bytes are those of a supported format."""
    # BMP's signature is two letters, with which text may start too. Its header holds zeros.
    return any(_readers(start)) and not (start.startswith(b"BM") and 0 not in start)


@contextmanager
def decoder_errors() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise LimitError(
            "image_too_large", "The image has more pixels than can be decoded. Scale it down."
        ) from error
    except (MemoryError, InputError):
        raise
    except Exception as error:  # Each decoder has its own ways to fail on stray bytes.
        raise InputError(
            "invalid_image",
            f"The image is truncated or damaged ({str(error).strip()}). Save or send it again.",
        ) from error


def _read_header(data: bytes) -> ImageFile:
    # `Image.open` would need HEIF's reader registered, and its warning about large images
    # silenced, for the whole process.
    for read in _readers(data[:32]):
        with suppress(SyntaxError):  # HEIF and AVIF share a signature.
            return read(io.BytesIO(data), "")
    raise SyntaxError("its header cannot be read")


def _readers(start: bytes) -> Iterator[Callable[[io.BytesIO, str], ImageFile]]:
    Image.init()
    for name in PILLOW_FORMATS:
        read, accepts = Image.OPEN[name]
        if accepts and accepts(start) is True:
            yield read
    if pillow_heif.get_file_mimetype(start).startswith("image/hei"):
        yield pillow_heif.HeifImageFile

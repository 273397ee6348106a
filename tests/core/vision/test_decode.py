import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageOps

from patchface.errors import InputError, LimitError
from patchface.vision import ImageLimits
from patchface.vision.decode import decode_image
from patchface.vision.formats import open_image
from tests.support.faces import encoded, orl_face, photo_of


@pytest.fixture(scope="module")
def photo(orl):
    return photo_of(orl_face(orl, 1), margin=21)


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(float) - second).mean()


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("PNG", {}),
        ("BMP", {}),
        ("PPM", {}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("WEBP", {"lossless": True}),
    ],
)
def test_lossless_formats_give_the_very_pixels(photo, format, options):
    assert np.array_equal(decode_image(encoded(photo, format, **options)), photo)


@pytest.mark.parametrize(
    ("format", "mode", "options"),
    [
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "CMYK", {}),
        ("TIFF", "CMYK", {}),
        ("WEBP", "RGB", {}),
        ("AVIF", "RGB", {"speed": 10}),
        ("GIF", "RGB", {}),
        ("PNG", "RGBA", {}),
    ],
)
def test_lossy_formats_and_other_modes_come_close(photo, format, mode, options):
    data = encoded(Image.fromarray(photo).convert(mode), format, quality=90, **options)
    assert difference(decode_image(data), photo) < 2.5


@pytest.mark.parametrize("format", ["MPO", "GIF", "PNG", "WEBP", "TIFF"])
def test_of_several_frames_the_first_counts(photo, format):
    later = [Image.fromarray(255 - photo)]
    data = encoded(photo, format, save_all=True, append_images=later, quality=90)
    assert difference(decode_image(data), photo) < 2.5


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(photo, format, orientation):
    # Pillow is the oracle for how a camera stores it: 6 and 8 undo each other, the rest themselves.
    stored = Image.fromarray(photo)
    stored.getexif()[274] = {6: 8, 8: 6}.get(orientation, orientation)
    exif = Image.Exif()
    exif[274] = orientation
    options = {} if format == "TIFF" else {"quality": 90, "speed": 10}
    data = encoded(ImageOps.exif_transpose(stored), format, exif=exif, **options)
    assert difference(decode_image(data), photo) < 2.5


def test_broken_metadata_does_not_spoil_sound_pixels(photo):
    data = encoded(photo, exif=b"Exif\0\0not a directory", icc_profile=b"not a profile")
    assert np.array_equal(decode_image(data), photo)


@pytest.mark.parametrize(
    ("format", "deepen"),
    [
        ("PNG", lambda grey: grey.astype(np.uint16) * 257),
        ("PPM", lambda grey: grey.astype(np.uint16) * 257),
        ("TIFF", lambda grey: grey.astype(np.uint16) * 256),
        ("TIFF", lambda grey: grey.astype(np.float32) / 255),
        ("TIFF", lambda grey: grey.astype(np.int32)),
        ("BMP", lambda grey: np.dstack([grey] * 3)),
    ],
)
def test_grey_is_the_same_at_any_depth(orl, format, deepen):
    grey = orl_face(orl, 1)
    assert np.array_equal(decode_image(encoded(deepen(grey), format)), grey)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_alpha_hides_shows_white(photo, mode):
    image = Image.fromarray(photo).convert(mode)
    image.putalpha(0)
    assert (decode_image(encoded(image)) == 255).all()


def test_a_colour_profile_is_applied_unless_it_is_srgb(photo):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert np.array_equal(decode_image(encoded(photo, icc_profile=srgb)), photo)
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert difference(decode_image(encoded(photo[..., ::-1], icc_profile=swapped)), photo) < 1


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "PPM"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_file_is_refused(photo, format, share):
    data = encoded(photo, format, speed=10)
    with pytest.raises(InputError, match="truncated or damaged"):
        decode_image(data[: max(40, int(share * len(data)))])


@pytest.mark.parametrize("format", ["PCX", "ICO", "JPEG2000", "EPS", "PDF"])
def test_unlisted_formats_are_never_decoded(photo, format):
    with pytest.raises(InputError, match="not an image in a supported format"):
        decode_image(encoded(photo, format))


@pytest.mark.parametrize("data", [b"", b"P", b"hello", b"<svg/>", b"BMW is a car", b"\xff\xd8\xff"])
def test_other_bytes_are_refused(data):
    with pytest.raises(InputError) as raised:
        decode_image(data)
    assert raised.value.code == "invalid_image"


def png_that_claims(width, height):
    data = encoded(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(12_000, 12_000), (60_000, 60_000), (1, 5_000_000)])
def test_the_pixel_limit_is_checked_on_the_header_alone(size):
    with pytest.raises(LimitError):
        decode_image(png_that_claims(*size))


def test_a_fifty_megapixel_photo_is_within_the_default_limit():
    data = png_that_claims(8192, 6144)
    assert open_image(data, ImageLimits()).size == (8192, 6144)
    with pytest.raises(LimitError, match="8192x6144"):
        open_image(data, ImageLimits(max_pixels=50_000_000))


def test_real_files_of_every_format_decode(shared_data):
    paths = sorted((shared_data / "formats").glob("*/*"))
    assert len(paths) > 100
    for path in paths:
        pixels = decode_image(path.read_bytes())
        assert pixels.dtype == np.uint8 and pixels.shape[2:] in ((), (3,)), path


def test_real_files_come_out_upright(shared_data):
    def read(name):
        return decode_image((shared_data / "formats" / name).read_bytes())[::8, ::8]

    upright = read("exif/Landscape_1.jpg")
    for orientation in range(2, 9):
        assert difference(read(f"exif/Landscape_{orientation}.jpg"), upright) < 5
    height, width = read("heic/arrow.heic").shape[:2]
    assert height > width
    assert np.allclose(read("heic/RGB_10__128x128.heif")[0, 0], (0, 0, 255), atol=5)


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("colour", [False, True])
def test_a_sensors_values_in_16_bits_keep_their_brightness(photo, bits, suffix, colour):
    pixels = photo if colour else photo[..., 0]
    noise = np.random.default_rng(0).integers(0, 2 ** (bits - 8), pixels.shape, np.uint16)
    deep = (pixels.astype(np.uint16) << bits - 8) + noise
    data = cv2.imencode(suffix, deep[..., ::-1] if colour else deep)[1].tobytes()
    assert np.array_equal(decode_image(data), pixels)


def test_a_dark_image_that_was_widened_to_16_bits_stays_dark(orl):
    dark = orl_face(orl, 1) // 20
    assert np.array_equal(decode_image(encoded(dark.astype(np.uint16) * 257)), dark)


JPEG_KINDS = [{}, {"progressive": True}, {"restart_marker_blocks": 4}, {"subsampling": 0}]


@pytest.mark.parametrize(
    ("format", "options", "ending"),
    [("JPEG", kind, ending) for kind in JPEG_KINDS for ending in (1, 2)]
    + [("PNG", {}, 12), ("GIF", {}, 1)],
)
def test_a_file_that_lacks_only_its_end_marker_is_whole(photo, format, options, ending):
    data = encoded(photo, format, **options)
    assert np.array_equal(decode_image(data[:-ending]), decode_image(data))


@pytest.mark.parametrize("options", JPEG_KINDS)
def test_a_jpeg_that_lacks_part_of_its_picture_is_refused(orl, options):
    data = encoded(photo_of(orl_face(orl, 1), margin=0), "JPEG", quality=90, **options)
    scans = [at for at in range(len(data)) if data.startswith(b"\xff\xda", at)]
    for size in [*range(40, int(0.97 * len(data)), 53), *scans]:
        with pytest.raises(InputError, match="truncated or damaged"):
            decode_image(data[:size])


@pytest.mark.parametrize("options", [{}, {"lossless": True}])
@pytest.mark.parametrize("alpha", [False, True])
def test_webp_gives_the_pixels_that_pillow_reads(photo, options, alpha):
    data = encoded(np.dstack([photo, photo[..., 0]]) if alpha else photo, "WEBP", **options)
    assert np.array_equal(decode_image(data), decode_image(encoded(Image.open(io.BytesIO(data)))))


@pytest.mark.parametrize("mode", ["RGB", "P", "RGBA", "CMYK", "F", "I;16"])
def test_strips_give_what_the_whole_does(photo, monkeypatch, mode):
    data = encoded(
        Image.fromarray(photo[..., 0] if mode == "I;16" else photo).convert(mode), "TIFF"
    )
    whole = decode_image(data)
    monkeypatch.setattr("patchface.vision.colour.STRIP_PIXELS", 2_000)
    assert np.array_equal(decode_image(data), whole)


def test_kinds_that_take_more_memory_have_a_lower_limit(photo):
    limits = ImageLimits(max_pixels=photo.size // 3)
    open_image(encoded(photo, "JPEG", progressive=True), limits)
    for data in (
        encoded(photo, "JPEG", progressive=True, subsampling=0),
        encoded(photo, "TIFF", compression="tiff_lzw", strip_size=2**30),
        encoded(photo, "WEBP", save_all=True, append_images=[Image.fromarray(255 - photo)]),
        encoded(np.dstack([photo, photo[..., 0]]), "WEBP"),
        cv2.imencode(".png", photo.astype(np.uint16))[1].tobytes(),
    ):
        with pytest.raises(LimitError):
            open_image(data, limits)


UNTOUCHED_PILLOW = """
import sys, warnings
from PIL import Image, ImageFile

def settings():
    filters = [each for each in warnings.filters if each[2].__module__.startswith("PIL")]
    registered = sorted(Image.OPEN), sorted(Image.SAVE), sorted(Image.EXTENSION)
    return filters, registered, Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES

Image.init()
before = settings()
from patchface.vision.decode import decode_image
print(decode_image(sys.stdin.buffer.read()).shape, settings() == before)
"""


def test_heic_is_read_without_changing_a_setting_of_pillow(photo):
    heic = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(photo)).save(heic, quality=90)
    assert difference(decode_image(heic.getvalue()), photo) < 2.5
    command = [sys.executable, "-c", UNTOUCHED_PILLOW]
    printed = subprocess.check_output(command, input=heic.getvalue()).decode()
    assert printed.strip() == f"{photo.shape} True"

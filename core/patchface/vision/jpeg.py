"""Many webcams leave out the marker that ends a JPEG, though every pixel is there."""

import io
import re

from PIL.JpegImagePlugin import JpegImageFile

START_OF_SCAN, END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"
# The header of a scan of one channel's finest detail, down to its lowest bit.
FINAL_SCAN = re.compile(rb"\xff\xda\x00\x08\x01(.)..\x3f[\x00\x10]", re.DOTALL)
# More than the decoder reads ahead, and too little to stand in for a part of the picture.
FILLER = b"\x55" * 16


def with_ending(data: bytes, image: JpegImageFile) -> bytes:
    """The file, ended so that it decodes if it is whole, and still fails if it was cut short."""
    if data.endswith(END_OF_IMAGE) or data.rfind(END_OF_IMAGE) > data.rfind(START_OF_SCAN):
        return data
    data = data.removesuffix(b"\xff")
    # Given the marker, the decoder would paint whatever is missing grey.
    if image.info.get("progressive") and _has_all_scans(data, image) and _ignores_filler(data):
        return data + END_OF_IMAGE
    return data + FILLER


def _has_all_scans(data: bytes, image: JpegImageFile) -> bool:
    return len(set(FINAL_SCAN.findall(data))) >= image.layers


def _ignores_filler(data: bytes) -> bool:
    """Only a scan that is complete gives the same pixels whatever follows it."""
    plain, filled = (
        JpegImageFile(io.BytesIO(data + ending)).histogram()
        for ending in (END_OF_IMAGE, FILLER + END_OF_IMAGE)
    )
    return plain == filled

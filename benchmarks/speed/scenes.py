"""Large photos and clips, made from the data sets' small photos and webcam frames."""

import io
from collections.abc import Sequence
from itertools import cycle, islice

import av
import cv2
import numpy as np

from benchmarks.speed.galleries import opencv_decode
from patchface.evaluation.items import Item

RATE = 30  # frames a second
GRAIN = 14  # grey levels, which give a JPEG the size of a phone's


def photo_of(rows: Sequence[Sequence[Item]], side: int, size: tuple[int, int]) -> bytes:
    """A JPEG of `size` with the photos in its middle, each enlarged to `side`."""

    def enlarged(item: Item) -> np.ndarray:
        return cv2.resize(opencv_decode(item.file()), (side, side), interpolation=cv2.INTER_CUBIC)

    photos = np.vstack([np.hstack([enlarged(item) for item in row]) for row in rows])
    across, down = np.subtract(size, photos.shape[1::-1]) // 2
    frame = cv2.copyMakeBorder(photos, down, down, across, across, cv2.BORDER_REPLICATE)
    grain = rows[0][0].chance("grain").integers(GRAIN, size=(*size[::-1], 1), dtype=np.uint8)
    bgr = np.minimum(frame[..., ::-1], 255 - grain) + grain
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def back_and_forth(frames: Sequence[Item], count: int) -> list[Item]:
    """So that a short sitting fills any time, and the sitter never stands still or jumps."""
    return list(islice(cycle([*frames, *frames[-2:0:-1]]), count))


def clip_of(frames: Sequence[Item]) -> bytes:
    """720p H.264 at 2 Mbit/s. Each frame gets new sensor noise."""
    file, rng = io.BytesIO(), np.random.default_rng(0)
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "veryfast"})
        coder = stream.codec_context
        coder.width, coder.height, coder.bit_rate = 1280, 720, 2_000_000
        for item in frames:
            pixels = cv2.resize(item.values(), (960, 720))
            pixels = cv2.copyMakeBorder(pixels, 0, 0, 160, 160, cv2.BORDER_REPLICATE)
            pixels = cv2.add(pixels, rng.integers(5, size=pixels.shape, dtype=np.uint8))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode())
    return file.getvalue()

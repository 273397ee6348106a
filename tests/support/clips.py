"""Clips for tests, encoded in memory."""

import io

import av
import cv2
import numpy as np

QUICK = {"libx264": {"preset": "veryfast"}, "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"}}
QUICK |= {"libx265": {"preset": "ultrafast", "x265-params": "log-level=none"}}


def clip_of(frames, format="mp4", codec="libx264", rate=25, pixels=None, prepare=None, **options):
    """From RGB frames. `prepare` may change the video stream before anything is written."""
    file, stream = io.BytesIO(), None
    with av.open(file, "w", format, container_options=options) as container:
        for frame in frames:
            if stream is None:
                stream = container.add_stream(codec, rate, QUICK.get(codec, {}))
                coder = stream.codec_context
                coder.height, coder.width = frame.shape[:2]
                coder.pix_fmt = pixels or ("yuvj420p" if codec == "mjpeg" else "yuv420p")
                coder.bit_rate = 2_000_000
                if prepare:
                    prepare(stream)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        container.mux(stream.encode())
    return file.getvalue()


def scene(*placed, size=(480, 240)):
    """An RGB frame of a plain wall with each (grey face, x, y) on it, the last one in front."""
    wall = np.full(size[::-1], 60, np.uint8)
    for face, x, y in placed:
        move = np.float32([[1, 0, x], [0, 1, y]])
        cv2.warpAffine(face, move, size, dst=wall, borderMode=cv2.BORDER_TRANSPARENT)
    return np.uint8(wall[..., None] * [1, 0.88, 0.8])

"""Decodes a clip from memory, as a stream, and only as far as the chosen frames need."""

import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from patchface.errors import InputError, LimitError
from patchface.vision.containers import CLIP_NAMES, container_of
from patchface.vision.decode import AS_STORED, Orientation, upright
from patchface.vision.formats import looks_like_image

DECODERS = ("h264", "hevc", "vp8", "vp9", "libdav1d", "mpeg4", "mjpeg", "prores")
CODEC_NAMES = "H.264, H.265, VP8, VP9, AV1, MPEG-4, MJPEG or ProRes"
MAX_SECONDS = 120
MOST_FRAMES_A_SECOND = 120
MAX_FRAME_PIXELS = 4096 * 2304
OPTIONS = {
    "protocol_whitelist": "none",  # A container may name other files.
    "codec_whitelist": ",".join(DECODERS),
    # The decoder's own refusal names no cause, so it is kept for what no camera makes.
    "max_pixels": str(4 * MAX_FRAME_PIXELS),
}
# A Matroska file that ends this many seconds before its stated length was cut off.
MISSING_SECONDS = 0.5
JPEG_END = b"\xff\xd9"


@dataclass(frozen=True)
class Clip:
    """Its frames are numbered from 0, in the order that they are shown."""

    data: bytes
    stamps: list[int]  # each frame's time, in ticks
    tick: float  # in seconds
    # The stamps of frames that come early in the file, since others are built from them.
    references: frozenset[int]

    def __len__(self) -> int:
        return len(self.stamps)

    def seconds(self, number: int) -> float:
        return (self.stamps[number] - self.stamps[0]) * self.tick

    def frames(self, numbers: Iterable[int]) -> Iterator[tuple[int, np.ndarray]]:
        """These frames, upright and in RGB. A damaged one raises an InputError."""
        wanted, converter = {self.stamps[number] for number in numbers}, VideoReformatter()
        with _opened(self.data) as (container, stream):
            for frame in _decoded(container, stream, set(wanted)):
                if frame.is_corrupt or frame.decode_error_flags:
                    raise _damaged("a frame cannot be decoded")
                if frame.pts in wanted:
                    wanted.remove(frame.pts)
                    yield bisect_left(self.stamps, frame.pts), _as_shown(frame, stream, converter)
        if self.stamps[-1] in wanted and self.stamps[0] in wanted:
            raise _damaged("its frames cannot be decoded")


def open_clip(data: bytes, max_seconds: float = MAX_SECONDS) -> Clip:
    """Lists the frames without decoding any, so that most refusals are quick."""
    if container_of(data) == "mjpeg":  # A stream is saved by cutting it off, in any frame.
        data = data[: data.rfind(JPEG_END) + len(JPEG_END)] if JPEG_END in data else data
    stamps, reached = [], 0.0
    with _opened(data) as (container, stream):
        tick, first = float(stream.time_base or 0), None
        for packet in container.demux():
            if packet.is_corrupt:
                raise _damaged("a frame is incomplete")
            if packet.pts is not None:
                end = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                reached = max(reached, end)
            if packet.stream_index != stream.index or not packet.size:
                continue
            if first is None and packet.is_keyframe:
                first = _stamp(packet)
            # A recording that starts between key frames shows nothing before the first.
            if first is not None and _stamp(packet) >= first and not packet.is_discard:
                stamps.append(_stamp(packet))
                _check_length((stamps[-1] - stamps[0]) * tick, len(stamps), max_seconds)
        if _is_cut_off(container, stream, len(data), reached):
            raise _damaged("its end is missing")
    if not stamps:
        raise _damaged("it holds no frames")
    references = frozenset(stamp for stamp, following in pairwise(stamps) if following < stamp)
    return Clip(data, sorted(stamps), tick, references)


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    format = container_of(data)
    if format is None or (format == "mov" and looks_like_image(data[:32])):
        raise InputError(
            "invalid_video", f"The file is not a clip in a supported format. Send {CLIP_NAMES}."
        )
    try:
        with av.open(io.BytesIO(data), "r", format, OPTIONS) as container:
            yield container, _video_of(container)
    except av.FFmpegError as error:
        raise _damaged(str(error.strerror)) from error


def _video_of(container: InputContainer) -> av.VideoStream:
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream):
        raise InputError("invalid_video", "The file holds no video.")
    decoder = stream.codec_context
    if decoder is None or decoder.name not in DECODERS:
        raise InputError("invalid_video", f"The clip's codec is not supported. Use {CODEC_NAMES}.")
    _check_size(decoder.width, decoder.height)
    decoder.options = {"max_pixels": OPTIONS["max_pixels"]}
    decoder.thread_count = 1  # Callers run one clip a thread.
    return stream


def _decoded(
    container: InputContainer, stream: av.VideoStream, wanted: set[int]
) -> Iterator[av.VideoFrame]:
    """The wanted frames, and those that they are built from."""
    decoder, started = stream.codec_context, False
    for packet in container.demux(stream):
        started = started or packet.is_keyframe
        if not (started and packet.size):
            continue
        packet.pts = _stamp(packet)
        if packet.pts in wanted or not decoder.codec.intra_only:
            decoder.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
            yield from decoder.decode(packet)
    yield from decoder.decode(None)


def _stamp(packet: av.Packet) -> int:
    return packet.pts if packet.pts is not None else packet.dts or 0


def _is_cut_off(
    container: InputContainer, stream: av.VideoStream, size: int, reached: float
) -> bool:
    if "matroska" in container.format.name:  # Its index is at the end, if it has one.
        return reached + MISSING_SECONDS < (container.duration or 0) / av.time_base
    index = stream.index_entries
    return len(index) > 0 and index[len(index) - 1].pos + index[len(index) - 1].size > size


def _as_shown(
    frame: av.VideoFrame, stream: av.VideoStream, converter: VideoReformatter
) -> np.ndarray:
    width = max(round(frame.width * (stream.sample_aspect_ratio or 1)), 1)
    _check_size(width, frame.height)
    pixels = converter.reformat(frame, width, frame.height, "rgb24", threads=1)
    return upright(pixels.to_ndarray(), _orientation(frame))


def _orientation(frame: av.VideoFrame) -> Orientation:
    """A display matrix shows the point (x, y) at (ax + cy, bx + dy)."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return AS_STORED
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    flips = {(True, True): -1, (True, False): 1, (False, True): 0}
    return transposed, flips.get((across < 0, down < 0))


def _check_length(seconds: float, frames: int, max_seconds: float) -> None:
    most_frames = int(max_seconds * MOST_FRAMES_A_SECOND)
    if seconds > max_seconds or frames > most_frames:
        raise LimitError(
            "video_too_long",
            f"The clip is over the limit of {max_seconds:g} seconds or {most_frames:,} frames. "
            "Send it in parts.",
        )


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_FRAME_PIXELS:
        raise LimitError(
            "video_too_large",
            f"The clip is {width}x{height}, and the limit is {MAX_FRAME_PIXELS:,} pixels a frame. "
            "Scale it down.",
        )


def _damaged(cause: str) -> InputError:
    return InputError(
        "invalid_video", f"The clip is truncated or damaged ({cause}). Save or send it again."
    )

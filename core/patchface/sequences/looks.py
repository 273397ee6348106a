"""Chooses the frames to look at, and finds the faces in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patchface.errors import InputError
from patchface.samples import InputKind
from patchface.sequences.clips import Clip
from patchface.vision import Face, Vision
from patchface.vision.faces import Detection
from patchface.vision.picture import DecodedPicture, open_picture

# Plain choices. Frames that are closer in time add little but cost.
SECONDS_APART = 0.2
FEWEST_LOOKS = 24  # A short clip is looked at more closely.
THOROUGH_EVERY = 5  # looks


@dataclass(frozen=True)
class Look:
    number: int  # the frame's
    seconds: float  # Separate images count as SECONDS_APART.
    faces: list[Face]


def looks_at(frames: Clip | Sequence[bytes], vision: Vision, input: InputKind) -> Iterator[Look]:
    """Every one of a run of images, or a few of each second of a clip."""
    earlier: list[Detection] = []
    if isinstance(frames, Clip):
        for count, (number, pixels) in enumerate(frames.frames(_chosen(frames))):
            thorough = count % THOROUGH_EVERY == 0
            faces, earlier = vision.read_frame(DecodedPicture(pixels), input, earlier, thorough)
            yield Look(number, frames.seconds(number), faces)
        return
    for number, data in enumerate(frames):
        try:
            with open_picture(data, vision.limits) as picture:
                faces, earlier = vision.read_frame(picture, input, earlier, thorough=True)
        except InputError as error:
            detail = f"Frame {number}: {error.detail}"
            raise type(error)(error.code, detail, error.facts | {"frame": number}) from error
        yield Look(number, number * SECONDS_APART, faces)


def _chosen(clip: Clip) -> list[int]:
    """The first frame of each step in time, and the very last."""
    last = len(clip) - 1
    step = min(SECONDS_APART, clip.seconds(last) / FEWEST_LOOKS) or 1
    # The small lead keeps rounding from putting a frame into the step before its own.
    firsts = {int(clip.seconds(number) / step + 0.01): number for number in range(last, -1, -1)}
    return sorted({*firsts.values(), last})

"""Chooses the frames to look at, and finds the faces in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patchface.errors import InputError
from patchface.samples import InputKind
from patchface.sequences.clips import Clip
from patchface.sequences.watching import Watcher
from patchface.vision import Face, Vision
from patchface.vision.faces import Detection
from patchface.vision.picture import open_picture

# Plain choices. Frames that are closer in time add little but cost.
SECONDS_APART = 0.2
FEWEST_LOOKS = 24  # A short clip is looked at more closely.


@dataclass(frozen=True)
class Look:
    number: int  # the frame's
    seconds: float  # Separate images count as SECONDS_APART.
    faces: list[Face]


def looks_at(frames: Clip | Sequence[bytes], vision: Vision, input: InputKind) -> Iterator[Look]:
    """Every one of a run of images, or a few of each second of a clip."""
    if isinstance(frames, Clip):
        watcher = Watcher(vision, input)
        for number, pixels in frames.frames(_chosen(frames)):
            yield Look(number, frames.seconds(number), watcher.faces_in(pixels))
        return
    earlier: list[Detection] = []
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
    return sorted(
        {0, *(_cheapest(clip, number, step) for number in firsts.values() if number), last}
    )


def _cheapest(clip: Clip, number: int, step: float) -> int:
    """That frame, or the next if it is close in time and must be decoded in any case."""
    if number + 1 == len(clip) or clip.stamps[number] in clip.references:
        return number
    close = clip.seconds(number + 1) - clip.seconds(number) < step / 4
    return number + (close and clip.stamps[number + 1] in clip.references)

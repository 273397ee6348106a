"""Tracks on NUAA's webcam frames, and the cost of a clip: `python -m benchmarks.sequences DATA`."""

import io
import time
from itertools import groupby
from pathlib import Path

import av
import cv2
import numpy as np
import typer
from threadpoolctl import threadpool_limits

from patchface.models.model import Model
from patchface.models.training import train
from patchface.sequences.clips import open_clip
from patchface.sequences.tracks import Tracker
from patchface.vision import Vision, open_vision
from patchface.vision.decode import decode_image
from patchface.vision.networks import one_thread_an_image
from patchface.vision.picture import DecodedPicture
from patchface.vision.weights import default_weights_folder

SITTER_WIDTH = 90  # pixels; bystanders are further away, or half out of the frame
RATE, SECONDS = 30, 10


def main(data: Path, weights: Path | None = None) -> None:
    one_thread_an_image()
    threadpool_limits(1)
    vision = open_vision(weights or default_weights_folder())
    files = sorted((data / "nuaa").glob("*/*.jpg"))
    by_sitting = groupby(files, lambda file: f"{file.parent.name}/{file.name.split('-')[0]}")
    sittings = {name: [file.read_bytes() for file in own] for name, own in by_sitting}
    model = _model_of_lfw(data, vision)

    for name, frames in sittings.items():
        print(name, _spans(model, vision, frames))
    joined = [frame for frames in sittings.values() for frame in frames]
    print("all, one after another", _spans(model, vision, joined))

    third = [frames for name, frames in sittings.items() if name.endswith("3")]
    for visitors in (third[:1], third):
        print(f"A clip of {len(visitors)} sitters:")
        _time(model, vision, _clip([frame for frames in visitors for frame in frames]))


def _model_of_lfw(data: Path, vision: Vision) -> Model:
    def faces(person: Path) -> list[np.ndarray]:
        photos = sorted(person.iterdir())[:4]
        return [vision.read_probe(photo.read_bytes(), "photo")[0].sample for photo in photos]

    people = sorted((data / "lfw").iterdir())[:20]
    return train({person.name: faces(person) for person in people}, input="photo", vision=vision)


def _spans(model: Model, vision: Vision, frames: list[bytes]) -> str:
    tracks = Tracker(model, vision, frames).run()
    sitters = [track for track in tracks if track.face.box.width >= SITTER_WIDTH]
    spans = " ".join(f"{track.first_frame}-{track.last_frame}" for track in sitters)
    return f"{spans}; {len(tracks) - len(sitters)} of bystanders"


def _clip(frames: list[bytes]) -> bytes:
    """720p H.264. The frames are repeated to fill its length, each time with new sensor noise."""
    file, rng = io.BytesIO(), np.random.default_rng(0)
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", RATE, {"preset": "veryfast"})
        coder = stream.codec_context
        coder.width, coder.height, coder.bit_rate = 1280, 720, 2_000_000
        for number in range(RATE * SECONDS):
            pixels = decode_image(frames[number * len(frames) // (RATE * SECONDS)])
            pixels = cv2.resize(pixels, (960, 720))
            pixels = cv2.copyMakeBorder(pixels, 0, 0, 160, 160, cv2.BORDER_REPLICATE)
            pixels = cv2.add(pixels, rng.integers(5, size=pixels.shape, dtype=np.uint8))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode())
    return file.getvalue()


def _time(model: Model, vision: Vision, data: bytes) -> None:
    def as_a_sequence() -> str:
        return f"{len(Tracker(model, vision, open_clip(data)).run())} tracks"

    def frame_by_frame() -> str:
        clip, count = open_clip(data), 0
        for _, pixels in clip.frames(range(len(clip))):
            faces, _ = vision.read_frame(DecodedPicture(pixels), "photo", (), thorough=True)
            count += len(model.identify([face.sample for face in faces]))
        return f"{count} faces"

    for work in (as_a_sequence, frame_by_frame):
        start = time.process_time()
        print(f"{work.__name__}: {work()} in {time.process_time() - start:.2f} s of one core")


if __name__ == "__main__":
    typer.run(main)

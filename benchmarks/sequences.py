"""The tracks that are found in NUAA's webcam frames: `python -m benchmarks.sequences DATA`."""

from pathlib import Path

import numpy as np
import typer

from benchmarks.speed.clips import sittings
from patchface.models.model import Model
from patchface.models.training import train
from patchface.sequences.tracks import Tracker
from patchface.vision import Vision, open_vision
from patchface.vision.weights import default_weights_folder

SITTER_WIDTH = 90  # pixels; bystanders are further away, or half out of the frame


def main(data: Path, weights: Path | None = None) -> None:
    vision = open_vision(weights or default_weights_folder())
    runs = {name: [item.file() for item in own] for name, own in sittings(data).items()}
    model = _model_of_lfw(data, vision)

    for name, frames in runs.items():
        print(name, _spans(model, vision, frames))
    joined = [frame for frames in runs.values() for frame in frames]
    print("all, one after another", _spans(model, vision, joined))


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


if __name__ == "__main__":
    typer.run(main)

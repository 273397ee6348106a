"""What a tour sends."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.speed.clips import sittings
from benchmarks.speed.scenes import RATE, back_and_forth, clip_of, photo_of
from patchface.evaluation.items import Item

SMALL = "3 people with 10 photos each, a 250x250 photo, a batch of 2, a clip of 1 s"
LARGE = "158 people with 10 photos each, a 12-megapixel photo, a batch of 64, a clip of 10 s"
OFFLINE_PEOPLE = 20  # at most, for the commands that need no server


@dataclass(frozen=True)
class Inputs:
    scratch: Path
    people: Path  # the folder that is enrolled
    few_people: Path
    name: str  # an enrolled person's
    photo: Path  # of that person
    batch: list[Path]
    newcomers: list[Path]  # each of one stranger
    clip: Path
    model: Path  # written on the way


def inputs_of(bench: Bench, large: bool) -> Inputs:
    scratch = bench.scratch / ("large" if large else "small")
    large = large and not bench.tiny
    people = sorted((bench.data / "lfw").iterdir())[: None if large else 3]
    for folder, chosen in {"people": people, "few": people[:OFFLINE_PEOPLE]}.items():
        for person in chosen:
            shutil.copytree(person, scratch / folder / person.name)

    def sized(file: Path) -> Path:
        item = Item(file.parent.name, file.name, file)
        content = photo_of([[item]], 2000, (4000, 3000)) if large else item.file()
        (scratch / file.name).write_bytes(content)
        return scratch / file.name

    def shows_one(file: Path) -> bool:
        faces = bench.evaluator.vision.read_probe(file.read_bytes(), "photo")
        return len(faces) == 1 and not faces[0].quality.problems

    strangers = filter(shows_one, sorted((bench.data / "lfw_strangers").glob("*/*")))
    frames = back_and_forth(sittings(bench.data)["0004/session3"], RATE * (10 if large else 1))
    (scratch / "clip.mp4").write_bytes(clip_of(frames))
    return Inputs(
        scratch=scratch,
        people=scratch / "people",
        few_people=scratch / "few",
        name=people[0].name,
        photo=sized(next(filter(shows_one, sorted(people[0].iterdir())))),
        batch=[min(person.iterdir()) for person in people[: 64 if large else 2]],
        newcomers=[sized(next(strangers)) for _ in range(3)],
        clip=scratch / "clip.mp4",
        model=scratch / "model.joblib",
    )

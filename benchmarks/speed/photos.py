"""Whole photos, small and large: from the file's bytes to the names. The peers run in process."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.harness import Bench, Row, one_core, turn_about
from benchmarks.peers.sface import LONGEST_SIDE, SFacePeer
from benchmarks.speed.galleries import first_choice, gallery_of, opencv_decode, truth
from benchmarks.speed.scenes import photo_of
from benchmarks.speed.server import Connection, first_choices, serving
from patchface.evaluation.items import Item
from patchface.models.model import Model
from patchface.vision import Vision, open_vision

PEER_SIDES = (LONGEST_SIDE, 960, 1280, 1920, 4000)
GROUP_ROWS, GROUP_COLUMNS = 4, 5


def small_photos(bench: Bench) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    artifact, probes = lfw.artifact("ensemble"), lfw.probes(300)
    dlib, sface = lfw.peer("dlib"), lfw.peer("sface")
    dlib.most_doublings = 0
    in_process = partial(identify_photo, open_vision(bench.weights), lfw.model("ensemble"))
    with one_core(), serving(bench, artifact) as server, server.connect() as http:
        contenders = {
            "HTTP, patches=false": partial(http.identify, patches=False),
            "HTTP, every patch": http.identify,
            "in process": in_process,
            "dlib": lambda data: dlib.identify(opencv_decode(data), lfw.protocol),
            "YuNet + SFace": lambda data: sface.identify(opencv_decode(data), lfw.protocol),
        }
        times = turn_about(contenders, [item.file() for item in probes], truth(probes))
    bare, with_patches, in_library, by_dlib, by_sface = times.values()
    work = "An LFW photo"
    return [
        Row(work, bare, by_sface, at_least=2),
        Row(work, bare, by_dlib, at_least=1.5),
        Row(work, with_patches, by_sface, at_least=1.7),
        Row(work, in_library, by_sface),
    ]


def video_frames(bench: Bench) -> list[Row]:
    scenes = [[[item]] for item in gallery_of(bench, "lfw-5").probes(60)]
    return _scenes(bench, "A 1080p frame with one face", scenes, 500, (1920, 1080))


def groups(bench: Bench) -> list[Row]:
    each_once = {item.person: item for item in gallery_of(bench, "lfw-5").probes(300)}
    items = np.array(list(each_once.values()))
    shape = bench.size((GROUP_ROWS, GROUP_COLUMNS), (1, len(items)))
    rng = np.random.default_rng(0)
    scenes = [rng.choice(items, shape, replace=False) for _ in range(bench.size(10, 1))]
    return _scenes(bench, f"A photo of {np.prod(shape)} faces", scenes, 250, (1920, 1080))


def large_photos(bench: Bench) -> list[Row]:
    scenes = [[[item]] for item in gallery_of(bench, "lfw-5").probes(30)]
    return _scenes(bench, "A 12-megapixel photo", scenes, 2000, (4000, 3000))


def identify_photo(vision: Vision, model: Model, data: bytes) -> str | None:
    faces = vision.read_probe(data, "photo")
    return first_choice(model, faces[0].sample) if faces else None


def _scenes(
    bench: Bench, work: str, scenes: list[list[list[Item]]], side: int, size: tuple[int, int]
) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    files = [photo_of(rows, side, size) for rows in scenes]
    people = [{item.person for row in rows for item in row} for rows in scenes]
    peer = lfw.peer("sface")
    with one_core(), serving(bench, lfw.artifact("ensemble")) as server, server.connect() as http:
        found = [len(_everybody(http, file)()) for file in files]
        peer.longest_side = _side_that_finds(peer, files, np.minimum(found, len(people[0])))
        contenders = {
            "HTTP, patches=false": partial(_everybody, http),
            f"YuNet at {peer.longest_side} + SFace": lambda f: peer.identify_all(opencv_decode(f)),
        }
        times = turn_about(contenders, files, people)
    megabytes = np.mean([len(file) for file in files]) / 1e6
    return [Row(f"{work}, {megabytes:.1f} MB", *times.values(), at_least=2)]


def _everybody(http: Connection, file: bytes) -> Callable[[], list[str]]:
    answer = http.upload("/identify?patches=false", [file])
    return lambda: first_choices(json.loads(answer)["faces"])


def _side_that_finds(peer: SFacePeer, files: list[bytes], counts: np.ndarray) -> int:
    """YuNet's usual size, or the least above it at which it finds so many faces in every photo."""
    for side in PEER_SIDES:
        peer.longest_side = side
        found = (len(peer.faces(opencv_decode(file))) for file in files)
        if all(theirs >= ours for theirs, ours in zip(found, counts, strict=True)):
            return side
    return LONGEST_SIDE  # No size would do, so the peer pays for none.

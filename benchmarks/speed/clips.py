"""Ten seconds of 720p video, against YuNet and SFace on every frame.

The accuracy is the share of an enrolled sitter's frames in which they are somebody's first choice.
"""

import io
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

import av

from benchmarks.harness import Bench, Measure, Row, one_core, turn_about
from benchmarks.peers.sface import SFacePeer
from benchmarks.speed.galleries import Gallery, gallery_of
from benchmarks.speed.scenes import RATE, back_and_forth, clip_of
from benchmarks.speed.server import Connection, first_choices, serving
from patchface.evaluation.items import Item

Seen = set[tuple[int, str]]  # frames, each with a name
ENROLLED_EVERY = 12  # frames, which makes five photos of two sittings


def sittings(data: Path) -> dict[str, list[Item]]:
    """NUAA's webcam frames in order, under names such as 0004/session3."""
    items = [Item(f.parent.name, f.name, f) for f in sorted((data / "nuaa").glob("*/*.jpg"))]
    runs = groupby(items, lambda item: f"{item.person}/{item.name.split('-')[0]}")
    return {name: list(frames) for name, frames in runs}


def clips(bench: Bench) -> list[Row]:
    """The third sitting is filmed, since its frames are nearly consecutive. The others enrol."""
    filmed, earlier = [], {}
    for name, frames in sittings(bench.data).items():
        if name.endswith("3"):
            filmed.append(frames)
        else:
            earlier.setdefault(frames[0].person, []).extend(frames)
    sitters = {person: frames[::ENROLLED_EVERY] for person, frames in earlier.items()}
    lfw = replace(gallery_of(bench, "lfw-5").protocol, name="lfw-and-nuaa")
    gallery, seconds, rows = Gallery(bench, lfw, sitters), bench.size(10, 1), []
    artifact, peer = gallery.artifact("ensemble"), gallery.peer("sface")
    for work, visits in {"one person": filmed[:1], f"{len(filmed)} people in turn": filmed}.items():
        each = seconds * RATE // len(visits)
        frames = [item for visit in visits for item in back_and_forth(visit, each)]
        clip = clip_of(frames)
        truth = {(n, item.person) for n, item in enumerate(frames) if item.person in sitters}
        with one_core(), serving(bench, artifact) as server, server.connect() as http:
            contenders = {
                "HTTP, patches=false": partial(_as_tracks, http),
                "YuNet + SFace on every frame": partial(_frame_by_frame, peer),
            }
            ours, theirs = turn_about(contenders, [clip], [truth]).values()
        work = f"A 720p clip of {work}"
        playing = Measure("playing it", 1000 * seconds)
        rows += [Row(work, ours, theirs, at_least=10), Row(work, ours, playing, at_least=1)]
    return rows


def _as_tracks(http: Connection, clip: bytes) -> Callable[[], Seen]:
    answer = http.upload("/identify/sequence?patches=false", [clip], part="video")

    def seen() -> Seen:
        tracks = json.loads(answer)["tracks"]
        return {
            (number, name)
            for track, name in zip(tracks, first_choices(tracks), strict=True)
            for number in range(track["first_frame"], track["last_frame"] + 1)
        }

    return seen


def _frame_by_frame(peer: SFacePeer, clip: bytes) -> Seen:
    converter = av.video.reformatter.VideoReformatter()
    with av.open(io.BytesIO(clip)) as container:
        container.streams.video[0].thread_count = 1
        frames = (converter.reformat(f, format="rgb24", threads=1) for f in container.decode())
        return {
            (number, name)
            for number, frame in enumerate(frames)
            for name in peer.identify_all(frame.to_ndarray())
        }

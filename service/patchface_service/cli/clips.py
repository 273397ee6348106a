"""The part of `patchface identify` that reads clips."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patchface_service.cli.output import print_table, progress_bar

if TYPE_CHECKING:
    from patchface_service.client import Client
    from patchface_service.galleries.served import Served

Answer = dict[str, Any]  # as /identify/sequence gives it
Watch = Callable[[Path], Answer]
# An MJPEG clip starts as any JPEG does, and an HEIC image as an MP4, so the name decides.
CLIP_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mjpeg", ".mjpg")


def is_clip(path: Path) -> bool:
    return path.suffix.lower() in CLIP_SUFFIXES


def watch_online(client: "Client", **options: Any) -> Watch:
    def watch(path: Path) -> Answer:
        with progress_bar(path.name, measured=False):
            return client.identify_sequence(video=path, **options).model_dump()

    return watch


def watch_offline(
    served: "Served", heading: Answer, max_seconds: float, *, patches: bool, **options: Any
) -> Watch:
    def watch(path: Path) -> Answer:
        from patchface.sequences.clips import open_clip
        from patchface.sequences.tracks import Tracker
        from patchface_service.api.answers import sequence_json
        from patchface_service.client.bodies import read_file

        assert served.model is not None
        clip = open_clip(read_file(path), max_seconds)
        tracker = Tracker(served.model, served.available, clip, **options)
        with progress_bar(path.name) as progress:
            for done in tracker.steps():
                progress(done)
        return json.loads(sequence_json(heading | {"frames": len(clip)}, tracker.tracks, patches))

    return watch


def print_tracks(answers: list[Answer]) -> None:
    rows = [row for answer in answers for row in _rows(answer)]
    print_table(["FILE", "FROM", "TO", "SUBJECT", "CONFIDENCE", "CLOSEST"], rows)


def _rows(answer: Answer) -> list[list[str]]:
    rows = [
        [
            answer["file"],
            _clock(track["start"]),
            _clock(track["end"]),
            track["subject"] or "(unknown)",
            f"{track['confidence']:.2f}",
            ", ".join(candidate["subject"] for candidate in track["candidates"]),
        ]
        for track in answer["tracks"]
    ]
    return rows or [[answer["file"], "-", "-", "(no face)", "-", "-"]]


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"

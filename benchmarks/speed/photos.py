"""Whole photos, small and large: from the file's bytes to a name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from benchmarks.harness import Bench, Row, one_core, turn_about
from benchmarks.speed.galleries import Gallery, first_choice, gallery_of, opencv_decode, truth
from benchmarks.speed.server import serving
from patchface.evaluation.items import Item
from patchface.models.model import Model
from patchface.vision import Vision, open_vision


def small_photos(bench: Bench) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    artifact, probes = lfw.artifact("ensemble"), lfw.probes(300)
    contenders = {
        "ensemble, in process": _in_process(bench, lfw.model("ensemble")),
        "dlib": _peer(lfw, "dlib"),
        "YuNet + SFace": _peer(lfw, "sface"),
    }
    with one_core(), serving(bench, artifact) as server, server.connect() as http:
        files = [item.file() for item in probes]
        times = turn_about({"ensemble, HTTP": http.identify, **contenders}, files, truth(probes))
    work = "A 250x250 photo; the peer in process"
    return [
        Row(work, times["ensemble, HTTP"], times["dlib"], at_least=4),
        Row(work, times["ensemble, HTTP"], times["YuNet + SFace"], at_least=1),
        Row(work, times["ensemble, in process"], times["YuNet + SFace"]),
    ]


def large_photos(bench: Bench) -> list[Row]:
    lfw = gallery_of(bench, "lfw-5")
    artifact, probes = lfw.artifact("ensemble"), lfw.probes(20)
    files = [_twelve_megapixels(item) for item in probes]
    contenders = {
        "ensemble, in process": _in_process(bench, lfw.model("ensemble")),
        "full decoding, YuNet + SFace": _peer(lfw, "sface"),
    }
    with one_core(), serving(bench, artifact) as server, server.connect() as http:
        times = turn_about({"ensemble, HTTP": http.identify, **contenders}, files, truth(probes))
    *ours, theirs = times.values()
    work = f"A 12-megapixel JPEG of {np.mean([len(file) for file in files]) / 1e6:.1f} MB"
    return [Row(work, measure, theirs, at_least=3) for measure in ours]


def identify_photo(vision: Vision, model: Model, data: bytes) -> str | None:
    faces = vision.read_probe(data, "photo")
    return first_choice(model, faces[0].sample) if faces else None


def _in_process(bench: Bench, model: Model) -> Callable[[bytes], str | None]:
    return partial(identify_photo, open_vision(bench.weights), model)


def _peer(lfw: Gallery, name: str) -> Callable[[bytes], str | None]:
    peer, largest_face = lfw.peer(name), replace(lfw.protocol, centre=None)
    return lambda data: peer.identify(opencv_decode(data), largest_face)


def _twelve_megapixels(item: Item) -> bytes:
    """The photo enlarged in a 4000x3000 frame, with grain to give it a phone's file size."""
    enlarged = cv2.resize(opencv_decode(item.file()), (2000, 2000), interpolation=cv2.INTER_CUBIC)
    frame = cv2.copyMakeBorder(enlarged, 500, 500, 1000, 1000, cv2.BORDER_REPLICATE)
    grain = item.chance("grain").integers(14, size=(3000, 4000, 1), dtype=np.uint8)
    bgr = np.minimum(frame[..., ::-1], 255 - grain) + grain
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()

"""Where a detector is pointed, so that faces of every size are found at the least cost."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Protocol

import numpy as np

from patchface.errors import LimitError
from patchface.vision.align import FACE_SIZE, window
from patchface.vision.faces import Detection, distinct
from patchface.vision.picture import Picture

# Sizes in pixels of the image that is scanned.
LARGEST_FACE = 320
SMALL_FACE = 32
TILE_STEP, TILE_OVERLAP = 704, 96
WHOLE_SIZE = 192

GROUP = 4  # faces
POSSIBLE, LIKELY = 0.2, 0.6  # a detector's probabilities
FOLLOWED = 0.5  # enough for a closer look, and too little to pass without one
WHOLE_TILTS = (-30, 30, -60, 60, -90, 90)


class Detector(Protocol):
    def scan(self, pixels: np.ndarray) -> list[Detection]:
        """Possible faces, roughly placed."""

    def confirm(self, picture: Picture, candidate: Detection) -> Detection | None:
        """The candidate placed with care, if it is a face."""


def find_faces(
    picture: Picture,
    detector: Detector,
    max_faces: int,
    earlier: Sequence[Detection] = (),
    thorough: bool = True,
) -> list[Detection]:
    """Largest first. In a sequence, the places of the `earlier` frame's faces are tried too.

    A search that is not `thorough` misses new faces that are very small, large or tilted.
    """
    followed = [replace(face, probability=FOLLOWED) for face in earlier]
    attempts = (_attempts if thorough else _glance)(picture, detector)
    for candidates in attempts:
        if faces := _confirmed(picture, detector, candidates + followed, max_faces):
            return faces
        followed = []
    return []


def _glance(picture: Picture, detector: Detector) -> Iterator[list[Detection]]:
    yield _scan_level(picture, detector, picture.overview_level)


def _attempts(picture: Picture, detector: Detector) -> Iterator[list[Detection]]:
    """Candidates, from the usual search to those that only matter when it finds nobody."""
    level = picture.overview_level
    found = _scan_level(picture, detector, level)
    # In a group, or where some faces are small, others may be smaller still.
    hints = [face for face in found if face.probability >= POSSIBLE]
    crowded = len(hints) >= GROUP or _any_small(hints, level)
    coarse = level
    while max(picture.size) > LARGEST_FACE * coarse:
        coarse *= 4
        found += _scan_level(picture, detector, coarse)
    yield found + _scan_finer(picture, detector) if crowded else found
    yield scan_whole(picture, detector, [0])
    if not crowded:
        yield _scan_finer(picture, detector)
    yield scan_whole(picture, detector, WHOLE_TILTS)


def _any_small(faces: Iterable[Detection], level: int) -> bool:
    return any(face.extent.max() < SMALL_FACE * level for face in faces)


def _scan_level(picture: Picture, detector: Detector, level: int) -> list[Detection]:
    pixels = picture.level(level)
    return [face.moved(np.eye(2, 3) * picture.scale_of(pixels)) for face in detector.scan(pixels)]


def _scan_finer(picture: Picture, detector: Detector) -> list[Detection]:
    """The level below the overview, and the next if that one is full of small faces."""
    level = picture.overview_level // 2
    if level == 0:
        return []
    picture.level(max(level // 2, 1))  # Small faces are cut from there: one decoding for both.
    found = list(_scan_tiles(picture, detector, level))
    if level > 1 and _any_small((face for face in found if face.probability >= LIKELY), level):
        found += _scan_tiles(picture, detector, level // 2)
    return found


def _scan_tiles(picture: Picture, detector: Detector, level: int) -> Iterator[Detection]:
    """The faces that are small enough to lie whole in some tile. Tiles bound the memory."""
    pixels = picture.level(level)
    scale = picture.scale_of(pixels)
    tops, lefts = (range(0, max(side - TILE_OVERLAP, 1), TILE_STEP) for side in pixels.shape[:2])
    for top, left in product(tops, lefts):
        tile = pixels[top:, left:][: TILE_STEP + TILE_OVERLAP, : TILE_STEP + TILE_OVERLAP]
        for face in detector.scan(tile):
            if face.extent.max() <= TILE_OVERLAP:
                yield face.moved(np.array([[1, 0, left], [0, 1, top]]) * scale)


def scan_whole(picture: Picture, detector: Detector, tilts: Iterable[int]) -> list[Detection]:
    """The whole image inside a border, which shows close-ups, tiny images and leaning heads."""
    (width, height), side = picture.size, max(picture.size)
    step = side / FACE_SIZE
    as_one_face = np.array([[step, 0, (width - side) / 2], [0, step, (height - side) / 2]])
    found = []
    for degrees in tilts:
        placement = window(as_one_face, WHOLE_SIZE, 1.25, degrees)
        view = picture.view(placement, WHOLE_SIZE)
        found += [face.moved(placement) for face in detector.scan(view)]
    return found


def _confirmed(
    picture: Picture, detector: Detector, candidates: list[Detection], max_faces: int
) -> list[Detection]:
    faces: list[Detection] = []
    # Surest first, and only so many, so that a busy texture cannot cost more than a crowd.
    for candidate in distinct(candidates)[: 2 * max_faces + 32]:
        face = detector.confirm(picture, candidate)
        if face and face.box(picture.size).area:
            faces.append(face)
        if len(faces) > max_faces and len(faces := distinct(faces)) > max_faces:
            raise LimitError(
                "too_many_faces",
                f"The photo shows more than {max_faces} faces, which is the limit. "
                "Send it in parts.",
            )
    return sorted(distinct(faces), key=lambda face: -face.box(picture.size).area)

"""Finds the faces in one frame of a clip after another, and spares the detector where it can."""

import math
from dataclasses import replace

import cv2
import numpy as np

from patchface.samples import InputKind
from patchface.vision import Face, Vision
from patchface.vision.faces import Detection
from patchface.vision.picture import DecodedPicture, Picture
from patchface.vision.pipeline import Finder

# Plain choices.
THOROUGH_EVERY = 5  # looks. The others scan the frame once.
PLAINLY_A_FACE = 0.8  # a detector's probability
STILL = 6  # grey levels, by which no part of a shrunken frame changes unless something moves


class Watcher:
    """To `Vision` it is a detector that remembers which places showed no face.

    Ruling a place out takes several times as long as confirming a face, and a poster or a lamp
    would ask for it in every frame. So it is done again only in the next thorough look.
    """

    def __init__(self, vision: Vision, input: InputKind) -> None:
        self._detector, self._input = vision.finder.detector, input
        self._vision = replace(vision, finder=Finder(vision.detector_name, lambda: self))
        self._looks = 0
        self._earlier: list[Detection] = []
        self._ruled_out: list[Detection] = []
        self._empty: np.ndarray | None = None  # the frame, shrunken, when last it showed nobody

    def faces_in(self, pixels: np.ndarray) -> list[Face]:
        picture, thorough = DecodedPicture(pixels), self._looks % THOROUGH_EVERY == 0
        self._looks += 1
        shrunken = picture.level(4 * picture.overview_level)
        if not self._earlier and _is_still(shrunken, self._empty):
            return []
        if thorough:
            self._ruled_out = []
        faces, self._earlier = self._vision.read_frame(
            picture, self._input, self._earlier, thorough
        )
        if thorough and not faces:
            self._empty = shrunken
        return faces

    def scan(self, pixels: np.ndarray) -> list[Detection]:
        return self._detector().scan(pixels)

    def confirm(self, picture: Picture, candidate: Detection) -> Detection | None:
        known = any(_same_place(candidate, place) for place in self._ruled_out)
        if known and candidate.probability < PLAINLY_A_FACE:
            return None
        if (face := self._detector().confirm(picture, candidate)) is None:
            self._ruled_out.append(candidate)
        return face


def _is_still(now: np.ndarray, before: np.ndarray | None) -> bool:
    if before is None or before.shape != now.shape:
        return False
    return cv2.norm(now, before, cv2.NORM_INF) <= STILL


def _same_place(one: Detection, other: Detection) -> bool:
    small, large = sorted([one.extent.max(), other.extent.max()])
    return large < 2 * small and math.dist(one.centre, other.centre) < small / 2

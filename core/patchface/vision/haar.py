"""The detector that needs no download: OpenCV's bundled Haar cascades (Viola and Jones 2001).

A cascade fires many times around what it finds, and the mean of those hits is far steadier than
any one. Where the hits lie on the template was measured against YuNet's alignment.
"""

import threading
from pathlib import Path

import cv2
import numpy as np

from patchface.vision.align import FACE_SIZE, TEMPLATE, fit_similarity, window
from patchface.vision.colour import as_grey
from patchface.vision.faces import Detection
from patchface.vision.picture import Picture

FACE_CASCADES = ("frontalface_alt2", "frontalface_default")
# In pixels of the template: the face cascade's square, and each eye cascade's offset from the eye.
SQUARE_CENTRE, SQUARE_SIDE = np.array([56.0, 63.1]), 104
EYE_CASCADES = {"righteye_2splits": (-0.8, -3.3), "eye": (-1.6, 0.1)}
BOX_OVER_SQUARE = np.array([0.8, 1.05])

LOOK_SIZE, LOOK_ZOOM = 56, 0.3
LOOK_TILTS = (-24, -12, 0, 12, 24)
EYE_WINDOW = 46
MOUTH_FOLLOWS = 0.3

# Hits are the only evidence that a cascade gives.
MIN_FACE_HITS = 5
EYE_HIT_WORTH = 3
EVEN_ODDS_HITS = 24


class Haar:
    def __init__(self) -> None:
        self._cascades = _Cascades()

    def scan(self, pixels: np.ndarray) -> list[Detection]:
        """Likely upright faces of 24 pixels or more."""
        squares, hits = self._cascades.by_name[FACE_CASCADES[0]].detectMultiScale2(
            as_grey(pixels), 1.15, 1, minSize=(24, 24)
        )
        return [_as_face(*each) for each in zip(np.asarray(squares), hits, strict=True)]

    def confirm(self, picture: Picture, candidate: Detection) -> Detection | None:
        """Look again at several tilts, and then find the eyes."""
        looks, hits = [], []
        for degrees in LOOK_TILTS:
            placement = window(candidate.placement, LOOK_SIZE, LOOK_ZOOM, degrees)
            view = picture.view(placement, LOOK_SIZE)
            squares = np.vstack([self._hits(name, view, (24, 44)) for name in FACE_CASCADES])
            if len(squares):
                looks.append(_as_face(squares.mean(axis=0), len(squares)).moved(placement))
                hits.append(len(squares))
        if sum(hits) < MIN_FACE_HITS:
            return None
        placement = np.average([look.placement for look in looks], 0, np.square(hits))
        placement, _ = self._on_eyes(picture, placement)
        placement, eye_hits = self._on_eyes(picture, placement)
        probability = _probability(sum(hits) + EYE_HIT_WORTH * eye_hits)
        extent = np.hypot(*placement[:, 0]) * SQUARE_SIDE * BOX_OVER_SQUARE
        face = Detection(placement @ [*SQUARE_CENTRE, 1], extent, placement, probability)
        return face if probability >= 0.5 else None

    def _on_eyes(self, picture: Picture, placement: np.ndarray) -> tuple[np.ndarray, int]:
        """The placement moved towards the eyes, and the hits on the eye that has fewer."""
        face = picture.view(placement, FACE_SIZE)
        # The second eye is the first one of the mirrored face.
        first, second = self._first_eye(face), self._first_eye(face[:, ::-1])
        second = second * [-1, 1] + [FACE_SIZE, 0]
        # The expected place counts as one more hit, and as the only one of a hidden eye.
        eyes = np.array(
            [np.vstack([TEMPLATE[eye], hits]).mean(0) for eye, hits in enumerate((first, second))]
        )
        # Eyes alone would zoom in on a turned head, so the mouth stays nearly where it was.
        mouth = TEMPLATE[3:].mean(axis=0)
        moved = mouth + MOUTH_FOLLOWS * (eyes - TEMPLATE[:2]).mean(axis=0)
        correction = fit_similarity(np.vstack([TEMPLATE[:2], mouth]), np.vstack([eyes, moved]))
        return placement @ np.vstack([correction, [0, 0, 1]]), min(len(first), len(second))

    def _first_eye(self, face: np.ndarray) -> np.ndarray:
        """(n, 2): where each hit puts the eye on the left of an aligned face."""
        left, top = corner = np.rint(TEMPLATE[0] - EYE_WINDOW / 2).astype(int)
        region = face[top : top + EYE_WINDOW, left : left + EYE_WINDOW]
        points = []
        for name, offset in EYE_CASCADES.items():
            squares = self._hits(name, region, (20, 38))
            points.append(corner + squares[:, :2] + squares[:, 2:] / 2 - offset)
        return np.vstack(points)

    def _hits(self, name: str, pixels: np.ndarray, sides: tuple[int, int]) -> np.ndarray:
        """(n, 4): every square in which a cascade fires, ungrouped."""
        smallest, largest = ((side, side) for side in sides)
        squares = self._cascades.by_name[name].detectMultiScale(
            as_grey(pixels), 1.08, 0, minSize=smallest, maxSize=largest
        )
        return np.reshape(squares, (-1, 4))


class _Cascades(threading.local):
    """A cascade keeps state while it runs, so each thread loads its own."""

    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        self.by_name = {
            name: cv2.CascadeClassifier(str(folder / f"haarcascade_{name}.xml"))
            for name in (*FACE_CASCADES, *EYE_CASCADES)
        }


def _as_face(square: np.ndarray, hits: int) -> Detection:
    side = float(square[2])
    centre, scale = square[:2] + side / 2, side / SQUARE_SIDE
    placement = np.column_stack([np.eye(2) * scale, centre - scale * SQUARE_CENTRE])
    return Detection(centre, side * BOX_OVER_SQUARE, placement, _probability(hits))


def _probability(hits: int) -> float:
    return hits / (hits + EVEN_ODDS_HITS)

"""YuNet as a detector, with the closer looks that make its landmarks dependable."""

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from patchface.vision.align import FACE_SIZE, TEMPLATE, fit_similarity, mirror, window
from patchface.vision.faces import Detection, blend, overlapping
from patchface.vision.picture import Picture
from patchface.vision.yunet_network import LOOK_SIZE, Cells, YuNetNetwork

# Probabilities.
HINT = 0.25  # perhaps a face that is too small to see at this scale
CANDIDATE = 0.45  # worth a closer look
ACCEPTED = 0.72  # a face, on that look
CLEAR = 0.82  # a face, whatever that look says
SURE = 0.89  # a face that is the right way up
UNCOVERED = 0.92  # a face whose landmarks are seen, not guessed

LOOK_STRETCH = 3
LOOK_ZOOMS = (0.75, 0.65, 0.85, 0.7, 0.8)  # one a round
# Landmarks show under half of a head's tilt: this many degrees are hidden for each one shown.
HIDDEN_TILT = 1.3
UPRIGHT_DEGREES, SLIGHT_DEGREES = 3, 12
OTHER_TILTS = (50, 95, 170)  # each both ways
TURN_MARGIN = 0.03
MIRRORED_POINTS = [1, 0, 2, 4, 3]
BOX_WIDTH = 82.8  # of a face on the template


class YuNet:
    def __init__(self, weights: bytes) -> None:
        self._network = YuNetNetwork(weights)

    def scan(self, pixels: np.ndarray, least: float = HINT) -> list[Detection]:
        """Possible faces of about 10 to 300 pixels, surest first, from one pass of the network."""
        return list(_faces(self._network.scan(pixels, least)))

    def confirm(self, picture: Picture, candidate: Detection) -> Detection | None:
        """Look again with the face upright, centred and at the size that the network sees best."""
        if candidate.probability < CANDIDATE:
            return None
        start = _first_guess(candidate)
        face = self._settle(picture, start)
        if face is None or face.probability < SURE:
            face = self._try_other_tilts(picture, start, face)
        if face and face.probability >= ACCEPTED:
            return face
        return candidate if candidate.probability >= CLEAR else None

    def _settle(self, picture: Picture, face: Detection) -> Detection | None:
        """Follow the face until it is upright in the view. A doubtful one gets a second round."""
        latest, upright = None, []
        for zoom in LOOK_ZOOMS:
            if (seen := self._look(picture, face, zoom)) is None:
                break
            tilt = (seen.tilt - face.tilt + 180) % 360 - 180
            latest = face = _turned(_sized_by_box(seen), min(max(HIDDEN_TILT * tilt, -20), 20))
            if abs(tilt) < UPRIGHT_DEGREES:
                upright.append(face)
                if face.probability >= UNCOVERED or len(upright) == 2:
                    break
        return blend(upright) if upright else latest

    def _try_other_tilts(
        self, picture: Picture, candidate: Detection, face: Detection | None
    ) -> Detection | None:
        """Past about 45 degrees, the network draws upright landmarks on whatever is there."""
        looks = (look for tilt in OTHER_TILTS for look in self._tilted(picture, candidate, tilt))
        best = max(looks, key=lambda look: look.probability, default=None)
        to_beat = max(face.probability if face else 0, ACCEPTED)
        if best is None or best.probability < to_beat:
            return face
        other = self._settle(picture, best)
        to_beat = max(max(to_beat, CLEAR) + TURN_MARGIN, candidate.probability)
        return other if other and other.probability > to_beat else face

    def _tilted(self, picture: Picture, face: Detection, degrees: int) -> list[Detection]:
        places = [window(face.placement, LOOK_SIZE, LOOK_ZOOMS[0], d) for d in (-degrees, degrees)]
        left, right = (picture.view(place, LOOK_SIZE, LOOK_STRETCH) for place in places)
        looks = map(_central, self._network.look(left, right, CANDIDATE))
        return [look.moved(place) for look, place in zip(looks, places, strict=True) if look]

    def _look(self, picture: Picture, face: Detection, zoom: float) -> Detection | None:
        """The network leans one way, and the other way in a mirror, so it is shown both."""
        placement = window(face.placement, LOOK_SIZE, zoom)
        view = picture.view(placement, LOOK_SIZE, LOOK_STRETCH)
        plain, flipped = map(_central, self._network.look(view, cv2.flip(view, 1), CANDIDATE))
        looks = list(filter(None, [plain, flipped and _unmirrored(flipped)]))
        return blend(looks).moved(placement) if looks else None


def _faces(cells: Cells) -> Iterator[Detection]:
    for group in overlapping(cells.centre, cells.extent):
        # Neighbouring cells see the same face, and their mean is steadier than the best one.
        weights = cells.probability[group] ** 16
        weights /= weights.sum()
        points = (weights @ cells.landmarks[group]).reshape(5, 2)
        box = weights @ cells.centre[group], weights @ cells.extent[group]
        surest = float(cells.probability[group[0]])
        yield Detection(*box, fit_similarity(TEMPLATE, points), surest, points)


def _central(cells: Cells) -> Detection | None:
    near = (f for f in _faces(cells) if math.dist(f.centre, [LOOK_SIZE / 2] * 2) < LOOK_SIZE / 4)
    return next(near, None)


def _unmirrored(seen: Detection) -> Detection:
    flipped = seen.placement @ mirror(FACE_SIZE)
    seen = replace(seen, placement=flipped, landmarks=seen.points[MIRRORED_POINTS])
    return seen.moved(mirror(LOOK_SIZE)[:2])


def _first_guess(candidate: Detection) -> Detection:
    """A clear face is placed so well by one pass that a single look settles it."""
    if candidate.probability >= UNCOVERED:
        return _turned(_sized_by_box(candidate), min(max(candidate.tilt, -20), 20))
    # A slight tilt from one pass says more about a cover than about the head.
    slight = abs(candidate.tilt) < SLIGHT_DEGREES
    return _turned(candidate, -candidate.tilt) if slight else candidate


def _turned(face: Detection, degrees: float) -> Detection:
    return replace(face, placement=window(face.placement, FACE_SIZE, degrees=degrees))


def _sized_by_box(face: Detection) -> Detection:
    """Under a cover the landmarks huddle together, while the box keeps its width. Trust both."""
    linear, middle = face.placement[:, :2], TEMPLATE.mean(axis=0)
    resized = linear * np.sqrt(face.extent[0] / BOX_WIDTH / np.hypot(*linear[:, 0]))
    shift = face.placement[:, 2] + (linear - resized) @ middle
    return replace(face, placement=np.column_stack([resized, shift]))

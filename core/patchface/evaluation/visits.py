"""Protocols whose probes are simulated visits: several poor frames of one photo."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from patchface.evaluation.edits import Camera
from patchface.evaluation.items import Item
from patchface.evaluation.metrics import CMC_RANKS, Answer
from patchface.evaluation.reader import central_box
from patchface.models.model import Model
from patchface.sequences.tracks import Tracker
from patchface.vision import Vision


@dataclass(frozen=True)
class Visit:
    """As an edit it gives one frame, which is what a recogniser of single photos sees."""

    camera: Camera
    frames: int = field(repr=False)  # Visits of any length start with the same frames.
    number: int = 0
    shift: int = 6  # at most, in pixels of the photo

    def __call__(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        move = np.column_stack([np.eye(2), rng.integers(-self.shift, self.shift + 1, 2)])
        moved = cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return self.camera(moved, rng)


def frames_of(item: Item) -> list[Item]:
    """Empty unless the item is a visit."""
    if not (item.edits and isinstance(visit := item.edits[-1], Visit)):
        return []
    photo = replace(item, edits=item.edits[:-1])
    return [photo.edited(replace(visit, number=number)) for number in range(visit.frames)]


def answer_visit(model: Model, vision: Vision, item: Item) -> Answer:
    """If the person's frames split into several tracks, the surest counts, for a stranger too."""
    frames, centre = [frame.file() for frame in frames_of(item)], item.centre()
    theirs = [
        track.identification
        for track in Tracker(model, vision, frames, CMC_RANKS).run()
        if centre is None or central_box([track.face.box], centre) is not None
    ]
    if not theirs:
        return Answer(item.person)
    found = max(theirs, key=lambda each: each.confidence)
    ranking = [candidate.subject for candidate in found.candidates]
    return Answer(item.person, ranking, found.confidence, found.subject is not None, found.patches)

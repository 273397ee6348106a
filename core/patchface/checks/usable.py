"""Whether a face is worth enrolling, and what to change if it is not."""

from functools import lru_cache

import cv2
import numpy as np

from patchface.vision import Face, Vision
from patchface.vision.align import FACE_SIZE
from patchface.vision.embedder import Embedder
from patchface.vision.networks import SFACE_ID
from patchface.vision.quality import Problem, Quality
from patchface.vision.state import StateReader

# Chosen on the first third of LFW, through poor cameras and under blurs of 4 and 7 pixels.
LEAST_SCORE = 0.12
MOST_BLUR = 1.1
# YuNet is surer than this of nearly every person in plain view, and SFace puts those of whom it is
# not further than this from its vector for mere texture. An animal's face fails both.
LEAST_PROBABILITY = 0.87
MOST_LIKE_TEXTURE = 0.23

CURES: dict[Problem, str] = {
    "blurred": "hold the camera still and in focus",
    "small": "move closer",
    "dark": "add light",
    "turned": "face the camera",
    "covered": "uncover the face",
}
NOT_A_PERSON = "This does not look like a person's face. Use a clear photo of one, from the front."


def why_unusable(face: Face, vision: Vision) -> str | None:
    if is_lost(face.sample, face.quality):
        return f"The face could not be recognised again. {advice(face.quality)}".strip()
    return NOT_A_PERSON if _is_no_person(face, vision) else None


def is_lost(sample: np.ndarray, quality: Quality) -> bool:
    """Whether too little is left of the face to tell whose it is."""
    smeared = (
        "blurred" in quality.problems and StateReader().read([sample], None).blur[0] > MOST_BLUR
    )
    return bool(smeared) or quality.score < LEAST_SCORE


def advice(quality: Quality) -> str:
    if not quality.problems:
        return ""
    cures = " and ".join(CURES[problem] for problem in quality.problems)
    return f"It is {' and '.join(quality.problems)}: {cures}."


def _is_no_person(face: Face, vision: Vision) -> bool:
    """Only YuNet and SFace are known well enough to say so."""
    known = (vision.detector_name, vision.embedding_id) == ("yunet", SFACE_ID)
    if not (known and vision.embedder):
        return False
    if face.quality.problems or face.probability >= LEAST_PROBABILITY:
        return False
    return vision.embedder.embed_ahead(face.sample) @ _texture(vision.embedder) > MOST_LIKE_TEXTURE


@lru_cache(maxsize=1)
def _texture(embedder: Embedder) -> np.ndarray:
    """The direction in which images of nobody gather: that of blotches, in grey and in colour."""
    rng = np.random.default_rng(0)
    blotches = [
        rng.integers(0, 256, (cells, cells, channels), np.uint8) * np.ones(3, np.uint8)
        for channels in (1, 3, 1, 3)
        for cells in (4, 7, 14, 28)
    ]
    images = [cv2.resize(b, (FACE_SIZE,) * 2, interpolation=cv2.INTER_CUBIC) for b in blotches]
    total = embedder.embed(np.stack(images)).sum(axis=0)
    return total / np.linalg.norm(total)

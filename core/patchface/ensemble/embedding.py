"""SFace as one more member of the ensemble."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from patchface.lre.patches import unit
from patchface.lre.roster import Roster
from patchface.models.engine import Training
from patchface.samples import People, Sample
from patchface.stored import Arrays, stored
from patchface.vision.align import FACE_SIZE, warp_crop
from patchface.vision.embedder import Embedder

# The eyes and the lower face on SFace's template, as ellipses: centre, then half-axes.
COVERS = (((56, 51), (50, 16)), ((56, 96), (50, 34)))
COVER_GREYS = (128, 40, 200, 85)
COVERED_GFC = 0.55
# A covered template leans this much on the bare one, which is made from more photos.
BARE_SHARE = 0.5

Known = Mapping[int, np.ndarray]


def known_views(roster: Roster, people: np.ndarray) -> Known:
    """These people's embeddings, by the digest of what was embedded."""
    return {
        int(digest): view
        for block, _, places in roster.located(people)
        for place in places
        for digest, view in zip(
            block.facts["digests"][place], block.facts["views"][place], strict=True
        )
    }


@dataclass(frozen=True)
class Embedding:
    embedder: Embedder
    alignment: np.ndarray = stored("alignment")  # (2, 3): fractions of a sample -> the template

    @classmethod
    def for_gallery(cls, people: People, training: Training) -> Self | None:
        """None without the weights, and for crops that show no faces."""
        vision = training.vision
        if not (vision and vision.embedder):
            return None
        if training.input == "photo":
            return cls(vision.embedder, np.eye(2, 3) * FACE_SIZE)
        alignment = vision.crop_alignment([face for samples in people for face in samples])
        return None if alignment is None else cls(vision.embedder, alignment)

    def of_probes(self, faces: Sequence[Sample]) -> np.ndarray:
        return self.embedder.embed(np.stack([warp_crop(face, self.alignment) for face in faces]))

    def facts(self, people: People, known: Known) -> Arrays:
        each = [self._of_person(samples, known) for samples in people]
        return {key: np.stack([person[key] for person in each]) for key in each[0]}

    def _of_person(self, faces: Sequence[Sample], known: Known) -> Arrays:
        """A covered probe is nearer to a gallery under the same cover than to the bare one."""
        bare = [warp_crop(face, self.alignment) for face in faces]
        images = bare + [
            cv2.ellipse(face.copy(), centre, axes, 0, 0, 360, (grey,) * 3, cv2.FILLED)
            for centre, axes in COVERS
            for face, grey in zip(bare, COVER_GREYS, strict=False)
        ]
        digests = [int.from_bytes(hashlib.sha256(image.tobytes()).digest()[:7]) for image in images]
        views = np.stack(
            [
                known[digest] if digest in known else self.embedder.embed(image[None])[0]
                for image, digest in zip(images, digests, strict=True)
            ]
        )
        mean = unit(views[: len(bare)].sum(axis=0))
        covered = unit(views[len(bare) :].reshape(len(COVERS), -1, len(mean)).sum(axis=1))
        templates = np.vstack([mean, unit(covered + BARE_SHARE * mean)])
        return {"templates": templates, "views": views, "digests": np.array(digests)}

    def templates_for(self, boxes: np.ndarray, gfc: np.ndarray) -> np.ndarray:
        """Which template suits each probe, by where its (T, n) GFC is low."""
        centres = (boxes[:, :2] + boxes[:, 2:] / 2) @ self.alignment[:, :2].T + self.alignment[:, 2]
        centre, axes = np.array(COVERS).swapaxes(0, 1)[:, :, None]
        nearness = np.exp(-2 * (((centres - centre) / axes) ** 2).sum(axis=2))
        under_cover = nearness @ gfc / nearness.sum(axis=1, keepdims=True)
        return np.where(under_cover.min(axis=0) < COVERED_GFC, 1 + under_cover.argmin(axis=0), 0)

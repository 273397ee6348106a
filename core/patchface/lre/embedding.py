"""SFace as one more member of the ensemble."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import cv2
import numpy as np

from patchface.lre.patches import unit
from patchface.models.engine import People, Sample, Training
from patchface.vision.align import FACE_SIZE, warp_crop

if TYPE_CHECKING:
    from patchface.vision import Vision

LENGTH = 128
# The eyes and the lower face on SFace's template, as ellipses: centre, then half-axes.
COVERS = (((56, 51), (50, 16)), ((56, 96), (50, 34)))
COVER_GREYS = (128, 40, 200, 85)
COVERED_GFC = 0.55
# A covered template leans this much on the bare one, which is made from more photos.
BARE_SHARE = 0.5

Known = Mapping[int, np.ndarray]


@dataclass(frozen=True)
class Embeddings:
    templates: np.ndarray  # (1 + covers, 128): bare, then under each cover
    views: np.ndarray  # (V, 128): each sample, then the covered copies
    digests: np.ndarray  # (V,): of each view's pixels, so that a later training can reuse it


_NONE = np.empty((0, LENGTH), np.float32)
NO_EMBEDDINGS = Embeddings(_NONE, _NONE, np.empty(0, np.int64))


@dataclass(frozen=True)
class Embedder:
    vision: Vision
    alignment: np.ndarray  # (2, 3): from fractions of a sample to pixels of SFace's template

    @classmethod
    def for_gallery(cls, people: People, training: Training) -> Self | None:
        """None without the weights, and for crops that show no faces."""
        vision = training.vision
        if not (vision and vision.embedding_name):
            return None
        if training.input == "photo":
            return cls(vision, np.eye(2, 3) * FACE_SIZE)
        alignment = vision.crop_alignment([face for samples in people for face in samples])
        return None if alignment is None else cls(vision, alignment)

    def of_probes(self, faces: Sequence[Sample]) -> np.ndarray:
        return self.vision.embed(np.stack([warp_crop(face, self.alignment) for face in faces]))

    def of_person(self, faces: Sequence[Sample], known: Known) -> Embeddings:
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
                known[digest] if digest in known else self.vision.embed(image[None])[0]
                for image, digest in zip(images, digests, strict=True)
            ]
        )
        mean = unit(views[: len(bare)].sum(axis=0))
        covered = unit(views[len(bare) :].reshape(len(COVERS), -1, LENGTH).sum(axis=1))
        templates = np.vstack([mean, unit(covered + BARE_SHARE * mean)])
        return Embeddings(templates, views, np.array(digests))

    def templates_for(self, boxes: np.ndarray, gfc: np.ndarray) -> np.ndarray:
        """Which template suits each probe, by where its (T, n) GFC is low."""
        centres = (boxes[:, :2] + boxes[:, 2:] / 2) @ self.alignment[:, :2].T + self.alignment[:, 2]
        centre, axes = np.array(COVERS).swapaxes(0, 1)[:, :, None]
        nearness = np.exp(-2 * (((centres - centre) / axes) ** 2).sum(axis=2))
        under_cover = nearness @ gfc / nearness.sum(axis=1, keepdims=True)
        return np.where(under_cover.min(axis=0) < COVERED_GFC, 1 + under_cover.argmin(axis=0), 0)

"""SFace as one more member of the ensemble."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from patchface.models.engine import Sample
from patchface.vision.align import FACE_SIZE, warp_crop

if TYPE_CHECKING:
    from patchface.vision import Vision

LENGTH = 128
COVERS = 1
WHOLE_FACE = np.eye(2, 3) * FACE_SIZE


@dataclass(frozen=True)
class Embedder:
    vision: Vision
    alignment: np.ndarray  # (2, 3): from fractions of a sample to pixels of SFace's template

    def of_probes(self, faces: Sequence[Sample]) -> np.ndarray:
        return self.vision.embed(np.stack([warp_crop(face, self.alignment) for face in faces]))

    def of_gallery(
        self, faces: Sequence[Sample], known: Mapping[int, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """(n, covers, 128) embeddings, and the digests under which `known` may hold them already."""
        aligned = [warp_crop(face, self.alignment) for face in faces]
        digests = [
            int.from_bytes(hashlib.sha256(face.tobytes()).digest()[:7], "big") for face in aligned
        ]
        embeddings = [
            known[digest] if digest in known else self.vision.embed(face[None])
            for face, digest in zip(aligned, digests, strict=True)
        ]
        return np.stack(embeddings), np.array(digests)

"""A person's views: the network's vectors of their photos, bare and spoilt.

Making them is most of a training's work, so a caller may make them apart and keep them. They are
found by a digest of what was embedded, so one that is stale is never used.
"""

import hashlib
from collections.abc import Iterable, MutableMapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from patchface.ensemble.framing import WHOLE, Framing
from patchface.samples import Sample, check_samples
from patchface.stored import stored
from patchface.vision import Vision
from patchface.vision.colour import as_grey, as_rgb
from patchface.vision.embedder import Embedder

Known = MutableMapping[int, np.ndarray]  # vectors by their image's digest
HEADER_BYTES = 20  # of a blob: the maker's mark, and then the vectors' length


@dataclass(frozen=True)
class Spoils:
    """So many of a person's photos are spoilt, each in its own way. Chosen on LFW's first third."""

    cover_greys: tuple[int, ...] = stored("cover_greys", (128, 40, 200, 85))
    blurs: tuple[float, ...] = stored("blurs", (3.0, 2.2, 3.8, 2.6))

    def images(self, faces: Sequence[Sample], framing: Framing) -> list[np.ndarray]:
        """The bare faces, then the blurred ones, those with covered eyes, and covered mouths."""
        bare = list(framing.on_template(faces))
        # Every other blurred face is grey, as a camera sees it at night.
        toned = (as_rgb(as_grey(face)) if row % 2 else face for row, face in enumerate(bare))
        images = bare + [
            cv2.GaussianBlur(face, (0, 0), blur)
            for face, blur in zip(toned, self.blurs, strict=False)
        ]
        for x, y, *axes in (framing.eyes, framing.lower_face):
            images += [
                cv2.ellipse(face.copy(), (x, y), axes, 0, 0, 360, (grey,) * 3, cv2.FILLED)
                for face, grey in zip(bare, self.cover_greys, strict=False)
            ]
        return images


SPOILT_PHOTOS = len(Spoils().blurs)


def views_of(samples: Sequence[Sample], vision: Vision, known: Iterable[bytes] = ()) -> list[bytes]:
    """For one person's aligned photos: a blob for each, to hand to `train` and `Model.updated`.

    Only what the person's `known` blobs lack is embedded.
    """
    embedder = vision.embedder
    if embedder is None or not len(samples):
        return [b""] * len(samples)
    images = Spoils().images(check_samples(samples, "photo"), Framing(WHOLE))
    digests, vectors = embedded(images, embedder, read_views(known, embedder))
    records = np.empty(len(images), _record(vectors.shape[1]))
    records["digest"], records["vector"] = digests, vectors
    spoilt = (len(images) - len(samples)) // 3
    source = np.concatenate([np.arange(len(samples)), np.tile(np.arange(spoilt), 3)])
    header = _mark(embedder) + vectors.shape[1].to_bytes(4)
    return [header + records[source == row].tobytes() for row in range(len(samples))]


def read_views(blobs: Iterable[bytes], embedder: Embedder) -> dict[int, np.ndarray]:
    """Another embedder's blobs are passed over, and so are those that were cut short."""
    known: dict[int, np.ndarray] = {}
    mark = _mark(embedder)
    for blob in blobs:
        if len(blob) > HEADER_BYTES and blob.startswith(mark):
            record = _record(int.from_bytes(blob[len(mark) : HEADER_BYTES]))
            if (len(blob) - HEADER_BYTES) % record.itemsize == 0:
                records = np.frombuffer(blob, record, offset=HEADER_BYTES)
                known.update(zip(records["digest"].tolist(), records["vector"], strict=True))
    return known


def bare_vector(blob: bytes) -> np.ndarray | None:
    """That of the photo itself. None if the blob is empty or cut short."""
    record = _record(int.from_bytes(blob[HEADER_BYTES - 4 : HEADER_BYTES]))
    if len(blob) < HEADER_BYTES + record.itemsize:
        return None
    return np.frombuffer(blob, record, 1, HEADER_BYTES)["vector"][0].copy()


def embedded(
    images: Sequence[np.ndarray], embedder: Embedder, known: Known
) -> tuple[np.ndarray, np.ndarray]:
    """The images' (n,) digests and (n, length) vectors."""
    digests = [int.from_bytes(hashlib.sha256(image.tobytes()).digest()[:7]) for image in images]
    vectors = [
        known[digest] if digest in known else embedder.embed(image[None])[0]
        for image, digest in zip(images, digests, strict=True)
    ]
    return np.array(digests), np.stack(vectors)


def _mark(embedder: Embedder) -> bytes:
    return hashlib.sha256(embedder.id.encode()).digest()[: HEADER_BYTES - 4]


def _record(length: int) -> np.dtype:
    return np.dtype([("digest", "<i8"), ("vector", "<f4", (length,))])

"""`Vision`: the one door from uploads to samples and embeddings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from patchface.errors import MissingWeightsError
from patchface.samples import InputKind, Sample
from patchface.vision.align import FACE_SIZE, window
from patchface.vision.colour import as_rgb
from patchface.vision.crops import crop_alignment
from patchface.vision.decode import DEFAULT_LIMITS, ImageLimits, decode_image, encode_png
from patchface.vision.embedder import Embedder
from patchface.vision.enrolment import choose_face
from patchface.vision.faces import Box, Detection, Face, FaceChoice, StoredFace
from patchface.vision.picture import DecodedPicture, Picture, open_picture
from patchface.vision.quality import quality_of
from patchface.vision.search import Detector, find_faces
from patchface.vision.weights import HOW_TO_GET

# Plain choices, which stored faces depend on.
MAX_CROP_SIDE = 256
MARGIN = 32  # kept around an aligned face, so that another detector can align it anew
# A profile is framed wider and higher than its landmarks say, which shows more of the head.
# Chosen on the first third of CFP.
PROFILE_FRAME = np.vstack([window(np.array([[1, 0, 0], [0, 1, -3]]), FACE_SIZE, 0.86), [0, 0, 1]])


@dataclass(frozen=True)
class Finder:
    """A detector under the name that models and stored faces record."""

    name: str
    detector: Callable[[], Detector]  # loads it, once


@dataclass(frozen=True)
class Vision:
    """A detector and an embedder. `open_vision` makes one, and threads may share it."""

    finder: Finder
    embedder: Embedder | None
    limits: ImageLimits = DEFAULT_LIMITS
    notice: str | None = None
    # All that are at hand, for models that were built with others than these two.
    finders: tuple[Finder, ...] = ()
    embedders: tuple[Embedder, ...] = ()

    @property
    def detector_name(self) -> str:
        return self.finder.name

    @property
    def embedding_name(self) -> str | None:
        return self.embedder.name if self.embedder else None

    @property
    def embedding_id(self) -> str | None:
        return self.embedder.id if self.embedder else None

    def warm(self) -> None:
        """Load everything now. A damaged or unsuitable file raises a PatchfaceError."""
        blank = np.zeros((FACE_SIZE, FACE_SIZE, 3), np.uint8)
        detector = self.finder.detector()
        detector.scan(blank)
        detector.confirm(DecodedPicture(blank), _filling(FACE_SIZE))
        if self.embedder:
            self.embedder.network()(blank[None])
            self.embedder.calibration()

    def as_built(self, detector: str | None, embedding_id: str | None) -> Self:
        """A Vision on the same loaded networks, limited to what a model was built with."""
        finders = {each.name: each for each in (*self.finders, self.finder)}
        embedders = {each.id: each for each in (*self.embedders, self.embedder) if each}
        if detector and detector not in finders:
            raise _missing(f"the detector {detector}, which is not here. {HOW_TO_GET}")
        if embedding_id and embedding_id not in embedders:
            raise _missing(
                f"an embedding that is not here. For SFace: {HOW_TO_GET} For a network of your "
                "own, name the same file in PATCHFACE_EMBEDDING."
            )
        return replace(
            self,
            finder=finders[detector or self.detector_name],
            embedder=embedders[embedding_id] if embedding_id else None,
        )

    def read_probe(self, data: bytes, input: InputKind) -> list[Face]:
        """Every face of a photo, largest first, or a crop as its one face."""
        with open_picture(data, self.limits) as picture:
            return [face for face, _ in self._read(picture, input)[1]]

    def read_frame(
        self, picture: Picture, input: InputKind, earlier: Sequence[Detection], thorough: bool
    ) -> tuple[list[Face], list[Detection]]:
        """As `read_probe`, in a sequence. The detections are the next frame's `earlier`."""
        if input == "crop":
            return [face for face, _ in self._read(picture, input)[1]], []
        detector = self.finder.detector()
        found = find_faces(picture, detector, self.limits.max_faces, earlier, thorough)
        return [_cut(picture, face)[0] for face in found], found

    def read_enrolment(self, data: bytes, input: InputKind, face: FaceChoice = None) -> StoredFace:
        """What to keep of an upload. An InputError says why no face of it can be enrolled."""
        is_photo = input == "photo"
        with open_picture(data, self.limits) as picture:
            boxes, faces = self._read(picture, input)
            chosen = choose_face(boxes, picture.size, face) if is_photo else 0
            found, pixels = next(islice(faces, chosen, None))
            detector = self.detector_name if is_photo else None
            return StoredFace(encode_png(pixels), picture.digest(), detector, found.box)

    def read_candidates(self, data: bytes) -> tuple[list[Face], Callable[[int], StoredFace]]:
        """Every face of a photo, largest first, and how to get what is kept of the one enrolled."""
        with open_picture(data, self.limits) as picture:
            found = list(self._read(picture, "photo")[1])
            digest = picture.digest() if found else ""

        def stored(index: int) -> StoredFace:
            face, pixels = found[index]
            return StoredFace(encode_png(pixels), digest, self.detector_name, face.box)

        return [face for face, _ in found], stored

    def sample_of(self, stored: StoredFace, input: InputKind) -> Sample:
        """The sample that the upload gave as a probe, aligned anew if the detector is another."""
        if input == "crop":
            return decode_image(stored.data)
        picture = Picture(stored.data, DEFAULT_LIMITS)
        if stored.detector != self.detector_name:
            as_stored = _filling(FACE_SIZE + 2 * MARGIN)
            if face := self.finder.detector().confirm(picture, as_stored):
                return _cut(picture, face)[0].sample
        return _without_margin(picture.level(1))

    def crop_alignment(self, crops: Sequence[Sample]) -> np.ndarray | None:
        """(2, 3): fractions of a crop -> the template. None if the crops show no faces."""
        return crop_alignment(crops, (*self.finders, self.finder)[0].detector())

    def _read(
        self, picture: Picture, input: InputKind
    ) -> tuple[list[Box], Iterator[tuple[Face, np.ndarray]]]:
        """The faces' boxes, and on demand each face with the pixels that enrolment would keep."""
        if input == "crop":
            pixels, box = picture.fitted(MAX_CROP_SIDE), Box(0, 0, *picture.size)
            transform, quality = (
                np.eye(2, 3) * [*picture.size, 1],
                quality_of(pixels, box.height, input),
            )
            whole = Face(pixels, box, transform, 1.0, picture.size, quality)
            return [box], iter([(whole, pixels)])
        found = find_faces(picture, self.finder.detector(), self.limits.max_faces)
        return [face.box(picture.size) for face in found], (_cut(picture, face) for face in found)


def _cut(picture: Picture, face: Detection) -> tuple[Face, np.ndarray]:
    def cut_at(placement: np.ndarray) -> np.ndarray:
        size = FACE_SIZE + 2 * MARGIN
        return picture.in_srgb(picture.view(window(placement, size), size))

    placement, box = face.placement, face.box(picture.size)
    pixels = cut_at(placement)
    quality = quality_of(_without_margin(pixels), box.height, "photo")
    if "turned" in quality.problems:
        placement = placement @ PROFILE_FRAME
        pixels = cut_at(placement)
    sample, transform = _without_margin(pixels), placement * [FACE_SIZE, FACE_SIZE, 1]
    found = Face(sample, box, transform, face.probability, picture.size, quality, face.points)
    return found, pixels


def _filling(side: int) -> Detection:
    """An aligned face in the middle of a square."""
    placement = np.column_stack([np.eye(2), [(side - FACE_SIZE) / 2] * 2])
    return Detection(np.full(2, side / 2), np.full(2, float(FACE_SIZE)), placement, 1.0)


def _without_margin(pixels: np.ndarray) -> np.ndarray:
    return as_rgb(pixels[MARGIN:-MARGIN, MARGIN:-MARGIN].copy())


def _missing(what: str) -> MissingWeightsError:
    return MissingWeightsError("weights_missing", f"The model was built with {what}")

"""Identifies, verifies and explains faces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from patchface.drawing import explain_png
from patchface.errors import InputError
from patchface.models.model import Model
from patchface.models.results import Identification
from patchface.samples import Sample
from patchface.vision import Face
from patchface.vision.places import Place, faces_at
from patchface_service.galleries import lookup, people
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.served import Served
from patchface_service.galleries.uploads import Limits, Upload
from patchface_service.schemas.faces import Verification
from patchface_service.schemas.galleries import Box, Quality
from patchface_service.telemetry.metrics import timing

FACES_AT_ONCE = 64


@dataclass(frozen=True)
class Probe:
    sample: Sample
    face: Face | None  # None for a vector


@dataclass(frozen=True)
class Recognised:
    face: Face | None
    identification: Identification


class Recogniser:
    """One request's view of a gallery. People come out under their names."""

    def __init__(self, live: LiveGalleries, limits: Limits, gallery_name: str) -> None:
        self._limits = limits
        self._served: Served = live.current(gallery_name)
        self.model_id = self._served.model_id
        on_photos = self._served.gallery.input == "photo"
        self.notice = live.weights.vision.notice if on_photos else None

    @property
    def has_people(self) -> bool:
        return bool(self._served.model and self._served.model.subjects)

    def read(self, upload: Upload, places: Sequence[Place] = ()) -> list[Probe]:
        """Each face in the upload, largest first, or else what lies at the places."""
        gallery, vision = self._served.gallery, self._served.vision
        if places and gallery.input != "photo":
            raise InputError("wrong_input", "Only a gallery of photos takes `places`.")
        if gallery.input == "vector":
            return [Probe(upload.vector(gallery), None)]
        image = upload.image(gallery)
        with timing("read"):
            if places:
                faces = faces_at(image, places, vision.limits)
            else:
                faces = vision.read_probe(image, gallery.input)
        return [Probe(face.sample, face) for face in faces]

    def identify(
        self, probes: Sequence[Probe], top_k: int = 5, threshold: float | None = None
    ) -> list[Recognised]:
        model = self._model_for(top_k)
        found: list[Identification] = []
        for start in range(0, len(probes), FACES_AT_ONCE):
            samples = [probe.sample for probe in probes[start : start + FACES_AT_ONCE]]
            with timing("score"):
                found += model.identify(samples, top_k=top_k, threshold=threshold)
        return [
            Recognised(probe.face, self._named(identification))
            for probe, identification in zip(probes, found, strict=True)
        ]

    def identify_batch(
        self, uploads: Sequence[Upload], top_k: int, threshold: float | None
    ) -> list[list[Recognised] | InputError]:
        """All the faces are scored together. An unusable upload spoils no other."""
        readings: list[list[Probe] | InputError] = []
        for upload in uploads:
            try:
                readings.append(self.read(upload))
            except InputError as error:
                readings.append(error)
        probes = [probe for reading in readings if isinstance(reading, list) for probe in reading]
        found = iter(self.identify(probes, top_k, threshold))
        return [
            [next(found) for _ in reading] if isinstance(reading, list) else reading
            for reading in readings
        ]

    def verify(self, probe: Probe, name: str, threshold: float | None = None) -> Verification:
        name = people.checked_name(name, self._limits.name_length)
        subject_id = self._served.names.id_of(name)
        if subject_id is None or self._model().position(subject_id) is None:
            raise people.unknown_subject(self._served.gallery.name)
        with timing("score"):
            result = self._model().verify(probe.sample, subject_id, threshold=threshold)
        return Verification(
            model=self.model_id,
            notice=self.notice,
            subject=self._served.names[subject_id],
            verified=result.verified,
            confidence=result.confidence,
            threshold=result.threshold,
            box=Box.of(probe.face.box) if probe.face else None,
            quality=Quality(**vars(probe.face.quality)) if probe.face else None,
        )

    def explain(self, upload: Upload, threshold: float | None = None) -> bytes:
        if self._served.gallery.input == "vector":
            raise InputError("wrong_input", "A vector has no picture to draw on. Use /identify.")
        found = self.identify(self.read(upload), threshold=threshold)
        faces = [each.face for each in found if each.face]
        image = upload.image(self._served.gallery)
        return explain_png(image, faces, [each.identification for each in found])

    def _model(self) -> Model:
        if self._served.model is None or not self.has_people:
            raise lookup.nothing_enrolled(self._served.gallery.name)
        return self._served.model

    def _model_for(self, top_k: int) -> Model:
        model, most = self._model(), self._limits.top_k
        if top_k > most:
            raise InputError("top_k_too_large", f"top_k is {top_k}; the limit is {most}.")
        return model

    def _named(self, found: Identification) -> Identification:
        names = self._served.names
        return replace(
            found,
            subject=found.subject and names[found.subject],
            candidates=[replace(each, subject=names[each.subject]) for each in found.candidates],
        )


def verify(
    live: LiveGalleries,
    limits: Limits,
    gallery_name: str,
    upload: Upload,
    name: str,
    threshold: float | None = None,
) -> Verification:
    """Whether the largest face is that person's."""
    recogniser = Recogniser(live, limits, gallery_name)
    probes = recogniser.read(upload)
    if not probes:
        raise InputError("no_face", "No face was found. Use a photo that shows one clearly.")
    return recogniser.verify(probes[0], name, threshold)

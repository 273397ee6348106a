"""Homes of any size: fifty real people, who are the probes, among generated ones.

Enrolling 200,000 photos would take hours, so the generated people are written straight into the
database. Random vectors stand for their embedding, and they share a pool of faces, which are stored
as JPEG to spare the disk. So these homes show times and sizes, and no accuracy.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from sqlalchemy import insert
from sqlalchemy.orm import Session

from benchmarks.harness import Bench
from benchmarks.speed.galleries import gallery_of
from patchface.ensemble.views import read_views, views_of
from patchface.vision import StoredFace, Vision, open_vision
from patchface.vision.colour import as_rgb
from patchface.vision.decode import decode_image
from patchface_service.galleries import enrolment
from patchface_service.galleries.lookup import find_gallery
from patchface_service.galleries.people import lookup_key
from patchface_service.galleries.signatures import networks_of
from patchface_service.galleries.uploads import Upload
from patchface_service.galleries.vetting import Terms
from patchface_service.server.startup import open_service
from patchface_service.settings import Settings
from patchface_service.storage.database import connect
from patchface_service.storage.tables import (
    GalleryRow,
    SampleRow,
    SignatureRow,
    SubjectRow,
    new_id,
)

PHOTOS_EACH = 2
MOST_LOOKS = 1000
PEOPLE_A_WRITE = 2000
BOX = (0, 0, 112, 112)


@dataclass(frozen=True)
class Look:
    """Photos that generated people share, with views whose vectors each of them replaces."""

    photos: list[bytes]
    views: list[bytes]
    places: list[list[int]]  # of the vectors in each photo's views
    length: int

    @classmethod
    def generated(cls, parents: np.ndarray, number: int, vision: Vision) -> "Look":
        """A blend of two faces with its own skin, shifted and lit anew for each photo."""
        rng, length = np.random.default_rng(number), vision.embedder.calibration().axes.shape[1]
        first, second = parents[rng.choice(len(parents), 2, replace=False)].astype(np.float32)
        skin = cv2.resize(rng.normal(0, 12, (22, 22, 3)).astype(np.float32), first.shape[1::-1])
        photos = []
        for _ in range(PHOTOS_EACH):
            shifted = np.roll((first + second) / 2 + skin, rng.integers(-2, 3, 2), axis=(0, 1))
            lit = np.clip(shifted * rng.uniform(0.7, 1.2), 0, 255).astype(np.uint8)
            photos.append(
                cv2.imencode(".jpg", lit[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()
            )

        def network(faces: np.ndarray) -> np.ndarray:
            return rng.standard_normal((len(faces), length), np.float32)

        stored = [StoredFace(photo, "", vision.detector_name, BOX) for photo in photos]
        stand_in = replace(vision.embedder, network=lambda: network)
        faces = [vision.sample_of(each, "photo") for each in stored]
        views = views_of(faces, replace(vision, embedder=stand_in))
        places = [
            [blob.index(vector.tobytes()) for vector in read_views([blob], stand_in).values()]
            for blob in views
        ]
        return cls(photos, views, places, length)

    def views_of_somebody(self, rng: np.random.Generator) -> Iterator[bytes]:
        person = rng.standard_normal(self.length, np.float32)
        for views, places in zip(self.views, self.places, strict=True):
            vectors = person + 0.7 * rng.standard_normal((len(places), self.length), np.float32)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            blob = bytearray(views)
            for place, vector in zip(places, vectors, strict=True):
                blob[place : place + vector.nbytes] = vector.tobytes()
            yield bytes(blob)


def settings_of(home: Path, weights: Path) -> Settings:
    return Settings(home=home, weights=weights, auto_train=False, erasure_rest=0)


def real_names(bench: Bench) -> list[str]:
    return list(islice(gallery_of(bench, "lfw-5").trial.gallery, bench.size(50, 2)))


def home_of(bench: Bench, people: int) -> Path:
    """A new one, whose default gallery has so many people and is not trained."""
    home = shutil.copytree(_real_home(bench), bench.scratch / new_id())
    with closing(connect(settings_of(home, bench.weights))) as database:
        for start in range(len(real_names(bench)), people, PEOPLE_A_WRITE):
            with database.write() as session:
                numbers = range(start, min(start + PEOPLE_A_WRITE, people))
                add_people(bench, session, find_gallery(session, "default"), numbers)
    return home


def add_people(bench: Bench, session: Session, gallery: GalleryRow, numbers: Sequence[int]) -> None:
    vision, rng = _vision(bench), np.random.default_rng(numbers[0])
    subjects, samples, signatures = [], [], []
    for number in numbers:
        look, name, subject = _look(bench, number % MOST_LOOKS), f"generated-{number}", new_id()
        for place, views in enumerate(look.views_of_somebody(rng)):
            gallery.revision, id, data = gallery.revision + 1, new_id(), look.photos[place]
            samples.append(
                {"id": id, "gallery_id": gallery.id, "subject_id": subject, "data": data}
                | {"revision": gallery.revision, "key": lookup_key(gallery, id), "box": BOX}
                | {"detector": vision.detector_name, "sha256": hashlib.sha256(data).hexdigest()}
            )
            signatures.append(
                {"id": id, "networks": networks_of(vision), "views": views}
                | {"place": place, "grade": "clear"}
            )
        key = lookup_key(gallery, name)
        subjects.append(
            {"id": subject, "gallery_id": gallery.id, "name": name, "key": key, "loose_key": key}
            | {"samples": PHOTOS_EACH, "revision": gallery.revision}
            | {"samples_revision": gallery.revision}
        )
    gallery.people, gallery.samples = gallery.people + len(subjects), gallery.samples + len(samples)
    for table, rows in ((SubjectRow, subjects), (SampleRow, samples), (SignatureRow, signatures)):
        session.execute(insert(table.__table__), rows)


@cache
def _vision(bench: Bench) -> Vision:
    return open_vision(bench.weights)


@cache
def _look(bench: Bench, number: int) -> Look:
    return Look.generated(_parents(bench), number, _vision(bench))


@cache
def _parents(bench: Bench) -> np.ndarray:
    """Stored faces of people who are not enrolled."""
    strangers = gallery_of(bench, "lfw-5").trial.probes["all"].strangers[: bench.size(100, 4)]
    read = _vision(bench).read_enrolment
    stored = (read(item.file(), "photo", "center") for item in strangers)
    return np.stack([as_rgb(decode_image(each.data)) for each in stored])


@cache
def _real_home(bench: Bench) -> Path:
    service = open_service(settings_of(bench.scratch / "real", bench.weights))
    photos = gallery_of(bench, "lfw-5").trial.gallery
    with closing(service.database):
        for name in real_names(bench):
            uploads = [Upload(item.file()) for item in photos[name][:PHOTOS_EACH]]
            given = service.live, _vision(bench), service.limits, "default", name, uploads, "center"
            enrolment.store(service.live, enrolment.prepare(*given), Terms(force=True))
    return service.settings.home

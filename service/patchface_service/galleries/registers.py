"""Keeps each photo gallery's signatures in memory, in step with the database."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from patchface.checks.identity import Register, Signature, signature_of
from patchface.models.intake import VECTOR_TYPE
from patchface.vision import Vision
from patchface.vision.quality import quality_of
from patchface_service.galleries.lookup import gallery_named
from patchface_service.galleries.samples import doubtful_in, load_samples
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, SampleRow, SignatureRow, SubjectRow

SIGNED_AT_ONCE = 32


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    signing: threading.Lock = field(default_factory=threading.Lock)
    register: Register | None = None
    stamp: tuple[str, str] | None = None  # the gallery's epoch, and the embedding
    gallery_id: str = ""
    revision: int = 0
    # Samples from before the checks, the weights or this embedding, each with its person.
    unsigned: dict[str, str] = field(default_factory=dict)


class Registers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._slots = defaultdict[str, _Slot](_Slot)

    @contextmanager
    def current(self, session: Session, gallery: GalleryRow, vision: Vision) -> Iterator[Register]:
        """With every change that the session sees. It embeds nothing, so a writer may call it."""
        assert vision.embedder
        slot, stamp = self._slots[gallery.name], (gallery.epoch, vision.embedder.id)
        calibration = vision.embedder.calibration()
        with slot.lock:
            if slot.register is None or slot.stamp != stamp:
                slot.register, slot.stamp = Register(calibration), stamp
                slot.revision, slot.unsigned, slot.gallery_id = 0, {}, gallery.id
            if slot.revision < gallery.revision:
                changed = (SubjectRow.gallery_id == gallery.id) & (
                    SubjectRow.revision > slot.revision
                )
                _read_people(session, changed, slot)
                slot.revision = gallery.revision
            yield slot.register

    def signatures_of(
        self, session: Session, gallery: GalleryRow, vision: Vision, subject: SubjectRow | None
    ) -> list[Signature]:
        if not (subject and vision.embedder):
            return []
        with self.current(session, gallery, vision) as register:
            return register.of(subject.id)

    def complete(self, gallery: GalleryRow, vision: Vision) -> None:
        """Returns once every photo has a signature, so that the checks overlook nobody."""
        while _is_checked(gallery, vision) and self._lacks_some(gallery, vision):
            self._sign_some(gallery.name, vision)

    def keep_up(self, galleries: Mapping[str, GalleryRow], vision: Vision) -> None:
        """Forgets who was erased, and signs old photos ahead of the enrolment that needs them."""
        checked = {name: row for name, row in galleries.items() if _is_checked(row, vision)}
        for name in self._slots.copy().keys() - checked.keys():
            del self._slots[name]
        for name, row in checked.items():
            if self._lacks_some(row, vision):
                self._sign_some(name, vision)

    def _lacks_some(self, row: GalleryRow, vision: Vision) -> bool:
        slot = self._slots[row.name]
        if slot.stamp != (row.epoch, vision.embedding_id) or slot.revision < row.revision:
            with self._database.read() as session:
                gallery = gallery_named(session, row.name)
                if not (gallery and _is_checked(gallery, vision)):
                    return False
                with self.current(session, gallery, vision):
                    pass
        return bool(slot.unsigned)

    def _sign_some(self, name: str, vision: Vision) -> None:
        slot = self._slots[name]
        with slot.signing:
            with slot.lock:
                wanted = dict(islice(slot.unsigned.items(), SIGNED_AT_ONCE))
            if not wanted:
                return
            signed = _sign(self._database, vision, list(wanted))
            with self._database.write() as session:
                for id in session.scalars(
                    select(SampleRow.id).where(SampleRow.id.in_(signed))
                ).all():
                    session.merge(signature_row(id, signed[id], vision))
            # The lock comes first, so that this snapshot is no older than the register.
            with slot.lock, self._database.read() as session:
                ours = SubjectRow.gallery_id == slot.gallery_id
                _read_people(session, ours & SubjectRow.id.in_(wanted.values()), slot)


def signature_row(sample_id: str, signature: Signature, vision: Vision) -> SignatureRow:
    vector = signature.vector.astype(VECTOR_TYPE).tobytes()
    return SignatureRow(
        id=sample_id, embedding_id=vision.embedding_id, grade=signature.grade, vector=vector
    )


def _is_checked(gallery: GalleryRow, vision: Vision) -> bool:
    return gallery.input == "photo" and not gallery.read_only and vision.embedder is not None


def _sign(database: Database, vision: Vision, ids: list[str]) -> dict[str, Signature]:
    """A damaged sample gets a signature that speaks for nobody, so that it is not tried again."""
    with database.read() as session:
        rows = session.execute(select(SampleRow.id, SampleRow.box).where(SampleRow.id.in_(ids)))
        heights = {id: box[3] for id, box in rows if box}
    faces = load_samples(database, vision, "photo", {"": list(heights)})[0][""]
    signed = {
        id: signature_of(face, quality_of(face, heights[id], "photo"), vision)
        for id, face in faces.items()
    }
    return {id: signed.get(id) or Signature(np.empty(0), "lost") for id in ids}


def _read_people(session: Session, which: ColumnElement[bool], slot: _Slot) -> None:
    assert slot.register and slot.stamp
    signed = (SignatureRow.id == SampleRow.id) & (SignatureRow.embedding_id == slot.stamp[1])
    rows = session.execute(
        select(SubjectRow.id, SampleRow.id, SignatureRow.vector, SignatureRow.grade)
        .select_from(SubjectRow)
        .outerjoin(SampleRow)
        .outerjoin(SignatureRow, signed)
        .where(which)
    ).all()
    # By the index, since the column lies behind the whole image.
    doubted = set(session.scalars(select(SampleRow.id).where(doubtful_in(slot.gallery_id))))
    sure: dict[str, list[Signature]] = {row[0]: [] for row in rows}
    unsure = defaultdict[str, list[Signature]](list)
    slot.unsigned = {id: person for id, person in slot.unsigned.items() if person not in sure}
    for person, id, vector, grade in rows:
        if vector is not None:
            signature = Signature(np.frombuffer(vector, VECTOR_TYPE), grade)
            (unsure if id in doubted else sure)[person].append(signature)
        elif id:
            slot.unsigned[id] = person
    # A doubted photo vouches for no other, or a stranger could creep in by steps.
    for person, signatures in sure.items():
        slot.register.put(person, signatures or unsure[person])

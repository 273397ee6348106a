"""Keeps each photo gallery's signatures in memory, in step with the database."""

import random
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from patchface.checks.identity import Register, Signature
from patchface.ensemble.views import bare_vector
from patchface.vision import Vision
from patchface_service.galleries.lookup import gallery_named
from patchface_service.galleries.samples import changed_since
from patchface_service.galleries.signatures import is_signed, networks_of, sign, signed_by
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, SampleRow, SignatureRow, SubjectRow

SIGNED_AT_ONCE = 8  # people


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    signing: threading.Lock = field(default_factory=threading.Lock)
    register: Register | None = None
    stamp: tuple[str, str] | None = None  # the gallery's epoch, and the networks
    revision: int = 0
    # People with a photo from before the checks, the weights or this embedding.
    unsigned: set[str] = field(default_factory=set)


class Registers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._slots = defaultdict[str, _Slot](_Slot)

    @contextmanager
    def current(self, session: Session, gallery: GalleryRow, vision: Vision) -> Iterator[Register]:
        """With every change that the session sees. It embeds nothing, so a writer may call it."""
        assert vision.embedder
        slot, stamp = self._slots[gallery.name], (gallery.epoch, networks_of(vision))
        calibration = vision.embedder.calibration()
        with slot.lock:
            if slot.register is None or slot.stamp != stamp:
                slot.register, slot.stamp = Register(calibration), stamp
                slot.revision, slot.unsigned = 0, set()
            if slot.revision < gallery.revision:
                _read_people(session, vision, changed_since(gallery, slot.revision), slot)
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
        while is_signed(gallery, vision) and self._lacks_some(gallery, vision):
            self._sign_some(gallery.name, vision)

    def keep_up(self, galleries: Mapping[str, GalleryRow], vision: Vision) -> None:
        """Forgets who was erased, and signs old photos ahead of the enrolment that needs them."""
        checked = {name: row for name, row in galleries.items() if is_signed(row, vision)}
        for name in self._slots.copy().keys() - checked.keys():
            del self._slots[name]
        for name, row in checked.items():
            if self._lacks_some(row, vision):
                self._sign_some(name, vision)

    def _lacks_some(self, row: GalleryRow, vision: Vision) -> bool:
        slot = self._slots[row.name]
        if slot.stamp != (row.epoch, networks_of(vision)) or slot.revision < row.revision:
            with self._database.read() as session:
                gallery = gallery_named(session, row.name)
                if not (gallery and is_signed(gallery, vision)):
                    return False
                with self.current(session, gallery, vision):
                    pass
        return bool(slot.unsigned)

    def _sign_some(self, name: str, vision: Vision) -> None:
        slot = self._slots[name]
        with slot.signing:
            with slot.lock:
                stamp, waiting = slot.stamp, list(slot.unsigned)
            some = random.sample(waiting, min(len(waiting), SIGNED_AT_ONCE))
            sign(self._database, vision, some)
            # The lock comes first, so that this snapshot is no older than the register.
            with slot.lock, self._database.read() as session:
                if slot.stamp == stamp:
                    slot.unsigned -= set(some)
                    _read_people(session, vision, SubjectRow.id.in_(some), slot)


def _read_people(session: Session, vision: Vision, which: ColumnElement[bool], slot: _Slot) -> None:
    assert slot.register
    rows = session.execute(
        select(
            SubjectRow.id, SampleRow.id, SampleRow.doubtful, SignatureRow.grade, SignatureRow.views
        )
        .select_from(SubjectRow)
        .outerjoin(SampleRow)
        .outerjoin(SignatureRow, signed_by(vision))
        .where(which),
        execution_options={"yield_per": 1000},
    )
    sure: dict[str, list[Signature]] = {}
    unsure, unsigned = defaultdict[str, list[Signature]](list), set[str]()
    for person, id, doubtful, grade, views in rows:
        sure.setdefault(person, [])
        if (vector := bare_vector(views or b"")) is not None:
            (unsure if doubtful else sure)[person].append(Signature(vector, grade))
        elif id and not grade:
            unsigned.add(person)
    slot.unsigned.difference_update(sure)
    slot.unsigned |= unsigned
    # A doubted photo vouches for no other, or a stranger could creep in by steps.
    for person, signatures in sure.items():
        slot.register.put(person, signatures or unsure[person])

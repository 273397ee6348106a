"""The galleries in memory, so that identifying reads nothing from the database."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface_service.galleries.catching_up import catch_up
from patchface_service.galleries.loading import note_condition
from patchface_service.galleries.lookup import find_gallery, read_only_error, unknown_gallery
from patchface_service.galleries.registers import Registers
from patchface_service.galleries.served import Served
from patchface_service.schemas.galleries import DEFAULT_GALLERY, Fault
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow
from patchface_service.storage.weights import Weights
from patchface_service.telemetry.metrics import timing

log = logging.getLogger(__name__)
# A replica that cannot hear of erasures stops answering.
STALE_SECONDS = 1.5
RETRY_SECONDS = 5
MOST_CHANGES_BEHIND = 64
# Up to so many samples, an untrained gallery that nobody has used is left unbuilt while it fills,
# since a training mostly comes before the first request.
MOST_LEFT_UNBUILT = 2000
SMALL = 16  # samples: a request that finds such a gallery unloaded hardly waits
MOST_SMALL_KEPT = 200  # in memory: those that were asked last


@dataclass
class _Slot:
    served: Served | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    failure: Fault | None = None
    failed_at: float = 0
    used_at: float = 0
    tried: object = None  # the model that it had when it was let go


class LiveGalleries:
    def __init__(
        self, database: Database, artifacts: Artifacts, weights: Weights, file_model: Served | None
    ) -> None:
        self.database, self._artifacts, self.weights = database, artifacts, weights
        self._file_model = file_model
        self._slots = defaultdict[str, _Slot](_Slot)
        self.registers = Registers(database)
        self._polling = threading.Lock()
        self.warmed = False
        self.poll()

    def poll(self) -> dict[str, GalleryRow]:
        """Read each gallery's revision and active model."""
        with self._polling:
            started = time.monotonic()
            with self.database.read() as session:
                rows = {row.name: row for row in session.scalars(select(GalleryRow))}
            if self._file_model:
                rows[DEFAULT_GALLERY] = self._file_model.gallery
            self._rows, self._polled_at = rows, started
        return rows

    @contextmanager
    def reading(self, name: str) -> Iterator[tuple[Session, GalleryRow]]:
        with self.database.read() as session:
            file_model = self.from_file(name)
            yield session, file_model.gallery if file_model else find_gallery(session, name)

    @contextmanager
    def changing(self, name: str) -> Iterator[tuple[Session, GalleryRow]]:
        """A transaction on one gallery. What it changes counts from the next request on."""
        if self.from_file(name):
            raise read_only_error(name)
        with timing("store"), self.database.write() as session:
            yield session, find_gallery(session, name)
        self.poll()

    def from_file(self, name: str) -> Served | None:
        return self._file_model if name == DEFAULT_GALLERY else None

    def row(self, name: str) -> GalleryRow:
        rows = self._rows
        if name not in rows or time.monotonic() - self._polled_at > STALE_SECONDS:
            rows = self.poll()
        if name not in rows:
            raise unknown_gallery(name)
        return rows[name]

    def current(self, name: str, *, newest_model: bool = False) -> Served:
        """The gallery with every known change. While a new model loads, the old one answers."""
        if file_model := self.from_file(name):
            return file_model
        row, slot = self.row(name), self._slots[name]
        if not newest_model:
            slot.used_at = time.monotonic()
        if (served := slot.served) and served.has_people_of(row):
            loading = slot.lock.locked() and not newest_model
            if loading or served.has_model_of(row, self.weights.vision):
                return served
        with slot.lock:
            try:
                served = self._catch_up(row, slot.served)
            except Exception as error:
                slot.failure, slot.failed_at = _fault_of(error), time.monotonic()
                if (old := slot.served) and not old.has_model_of(row, self.weights.vision):
                    slot.served = None
                raise
            slot.served, slot.failure = served, None
            return served

    def problems(self) -> dict[str, Fault]:
        """By gallery: why it cannot answer here, or why a draft answers in its model's place."""
        slots = self._slots.copy().items()
        found = {
            name: slot.failure or (slot.served and slot.served.problem) for name, slot in slots
        }
        return {name: problem for name, problem in found.items() if problem}

    def settle(self, name: str) -> None:
        """Return once the active model answers, so that a caller who is told of it gets it."""
        self.poll()
        self._warm(name)

    def keep_up(self, name: str) -> None:
        """Slow a bulk enrolment to the pace of the model, or identifying would wait for it all."""
        row, served = self._rows.get(name), self._slots[name].served
        if row and served and row.revision - served.revision > MOST_CHANGES_BEHIND:
            self._warm(name)

    def warm(self) -> None:
        """Catch up ahead of the requests. `warmed` does not wait for the small galleries."""
        rows = self._rows
        small = [name for name, row in rows.items() if max(row.people, row.samples) <= SMALL]
        try:
            for name in self._slots.copy().keys() - rows.keys():
                del self._slots[name]
            for name in rows.keys() - small:
                if self.warmed and self._is_only_filling(rows[name]):
                    self._slots[name].served = None
                else:
                    self._keep_warm(name)
            self.weights.warm()
        finally:
            self.warmed = True
        small.sort(key=lambda name: -self._slots[name].used_at)
        for name in small[:MOST_SMALL_KEPT]:
            self._keep_warm(name)
        for name in small[MOST_SMALL_KEPT:]:
            self._let_go(rows[name])

    def sign(self) -> None:
        self.registers.keep_up(self._rows, self.weights.vision)

    def _is_only_filling(self, row: GalleryRow) -> bool:
        slot = self._slots[row.name]
        in_use = row.model_id or row.read_only or slot.used_at or slot.failure
        return not in_use and row.samples <= MOST_LEFT_UNBUILT

    def _keep_warm(self, name: str) -> None:
        slot = self._slots[name]
        if not slot.failure or time.monotonic() - slot.failed_at > RETRY_SECONDS:
            self._warm(name)
        if slot.served:
            note_condition(self.database, slot.served)

    def _let_go(self, row: GalleryRow) -> None:
        """Each model is still loaded once, so that a fault in it is found."""
        slot, model = self._slots[row.name], (row.model_id, self.weights.vision)
        if slot.tried != model or slot.served or slot.failure:
            self._keep_warm(row.name)
        with slot.lock:
            slot.tried = model
            if slot.served and not slot.served.problem:
                slot.served = None

    def _warm(self, name: str) -> None:
        failed_before = self._slots[name].failure
        try:
            self.current(name, newest_model=True)
        except PatchfaceError as error:
            # A database that is away fails no slot, and `poll` has reported it.
            if self._slots[name].failure and not failed_before:
                log.warning("A gallery cannot be served: %s", error)

    def _catch_up(self, row: GalleryRow, old: Served | None) -> Served:
        vision = self.weights.vision
        if old and old.has_people_of(row) and old.has_model_of(row, vision):
            return old
        with timing("catch_up"):
            return catch_up(self.database, self._artifacts, vision, row.name, old)


def _fault_of(error: Exception) -> Fault:
    if isinstance(error, PatchfaceError):
        return Fault(code=error.code, detail=error.detail)
    return Fault(
        code="internal_error", detail="Loading it failed. The service's log has the cause."
    )

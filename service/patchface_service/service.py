"""The parts of a running service, which the functions in `galleries` and `jobs` are handed."""

import asyncio
import contextvars
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar, TypeVarTuple

from sqlalchemy.orm import Session

from patchface.vision import ImageLimits
from patchface_service.background import Chore
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.roster import ensure_default, find_gallery, read_only_error
from patchface_service.galleries.served import serve_file
from patchface_service.guards.keys import Keyring
from patchface_service.guards.metrics import stage_seconds, timing
from patchface_service.jobs.cleanup import Cleaner
from patchface_service.jobs.supervisor import Supervisor
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import open_artifacts
from patchface_service.storage.database import connect
from patchface_service.storage.migrations import migrate
from patchface_service.storage.tables import GalleryRow
from patchface_service.weights import Weights

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.image_limits = ImageLimits(settings.max_pixels, settings.max_faces)
        self.weights = Weights(settings)
        file_model = serve_file(settings.model, self.weights) if settings.model else None
        self.database = connect(settings)
        migrate(self.database)
        with self.database.write() as session:
            ensure_default(session)
        self.keys = Keyring(settings, self.database)
        self.artifacts = open_artifacts(settings, self.database)
        self.live = LiveGalleries(self.database, self.artifacts, self.weights, file_model)
        self.pool = ThreadPoolExecutor(settings.threads, thread_name_prefix="compute")
        self._supervisor = Supervisor(settings, self.database, self.weights)
        self._supervising = Chore(self._supervisor.supervise, 0.5)

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """The door to all of a request's CPU work. More threads than cores would only thrash."""
        context, queued_at = contextvars.copy_context(), time.perf_counter()

        def take_turn() -> Result:
            stage_seconds("queue").observe(time.perf_counter() - queued_at)
            return context.run(work, *arguments)

        return await asyncio.wrap_future(self.pool.submit(take_turn))

    @contextmanager
    def reading(self, name: str) -> Iterator[tuple[Session, GalleryRow]]:
        with self.database.read() as session:
            file_model = self.live.from_file(name)
            yield session, file_model.gallery if file_model else find_gallery(session, name)

    @contextmanager
    def changing(self, name: str) -> Iterator[tuple[Session, GalleryRow]]:
        """A transaction on one gallery. What it changes counts from the next request on."""
        if self.live.from_file(name):
            raise read_only_error(name)
        with timing("store"), self.database.write() as session:
            yield session, find_gallery(session, name)
        self.live.poll()

    def wake_jobs(self) -> None:
        self._supervising.wake()

    @contextmanager
    def running(self, *, serving: bool = True) -> Iterator[None]:
        """Do the background work for as long as the block lasts."""
        if notice := self.weights.vision.notice:
            log.warning(notice)
        chores = [Chore(self.weights.refresh, 1), Chore(self.artifacts.tidy, 1)]
        if serving:
            chores += [Chore(self.live.poll, 0.25), Chore(self.live.warm, 0.25)]
            chores += [Chore(self.keys.poll_keys, 0.5), Chore(self.weights.warm, 1)]
        if self.settings.run_jobs or not serving:
            chores += [self._supervising, Chore(Cleaner(self.database, self.artifacts).clean, 0.5)]
        stop = threading.Event()
        threading.Thread(target=self.weights.download, args=[stop], daemon=True).start()
        with ExitStack() as stack:
            for ending in (
                self.database.close,
                self._supervisor.stop,
                self.pool.shutdown,
                stop.set,
            ):
                stack.callback(ending)
            for chore in chores:
                chore.start()
                stack.callback(chore.stop)
            yield

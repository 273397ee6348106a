"""Puts a service together from its settings, and runs its background work."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from patchface_service.api.service import Service
from patchface_service.background import Chore
from patchface_service.galleries.erasure.cleanup import Cleaner
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.loading import serve_file
from patchface_service.galleries.lookup import ensure_default
from patchface_service.galleries.uploads import Limits
from patchface_service.guards.keys import Keyring
from patchface_service.jobs.supervisor import Supervisor
from patchface_service.settings import Settings
from patchface_service.storage.home import open_storage
from patchface_service.storage.weights import Weights

log = logging.getLogger(__name__)


def open_service(settings: Settings) -> Service:
    weights = Weights(settings)
    weights.check_embedding()
    file_model = serve_file(settings.model, weights) if settings.model else None
    database, artifacts = open_storage(settings)
    with database.write() as session:
        ensure_default(session)
    return Service(
        settings=settings,
        limits=Limits(settings.max_name_length, settings.max_top_k),
        database=database,
        artifacts=artifacts,
        weights=weights,
        live=LiveGalleries(database, artifacts, weights, file_model),
        keys=Keyring(settings, database),
        supervisor=Supervisor(settings, database, weights),
        pool=ThreadPoolExecutor(settings.threads, thread_name_prefix="compute"),
        sequence_places=asyncio.Semaphore(settings.threads),
    )


@contextmanager
def running(service: Service, *, serving: bool = True) -> Iterator[None]:
    """Do the background work for as long as the block lasts."""
    if notice := service.weights.vision.notice:
        log.warning(notice)
    stop = threading.Event()
    threading.Thread(target=service.weights.download, args=[stop], daemon=True).start()
    with ExitStack() as stack:
        stack.callback(service.database.close)
        stack.callback(service.supervisor.stop)
        stack.callback(service.pool.shutdown)
        stack.callback(stop.set)
        for chore in _chores(service, serving):
            chore.start()
            stack.callback(chore.stop)
        yield


def _chores(service: Service, serving: bool) -> list[Chore]:
    chores = [Chore(service.weights.refresh, 1), Chore(service.artifacts.tidy, 1)]
    if serving:
        chores += [Chore(service.live.poll, 0.25), Chore(service.live.warm, 0.25)]
        chores += [Chore(service.keys.poll_keys, 0.5), Chore(service.weights.warm, 1)]
        chores += [Chore(service.live.sign, 0.5)]
    if service.settings.run_jobs or not serving:
        cleaner = Cleaner(service.database, service.artifacts)
        chores += [service.supervisor.chore, Chore(cleaner.clean, 0.5)]
    return chores

"""Which training processes are alive. DBOS must be told when one is not."""

import hashlib
import os
import socket
import time

from sqlalchemy import delete, select

from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.tables import WorkerRow

HEARTBEAT_SECONDS = 2
SILENT_SECONDS = 15


def worker_id(settings: Settings) -> str:
    """The same after a restart, so that DBOS hands back this worker's jobs at once."""
    return hashlib.sha256(os.fsencode(f"{socket.gethostname()}{settings.home}")).hexdigest()[:16]


def beat(database: Database, worker: str) -> None:
    with database.write() as session:
        session.execute(delete(WorkerRow).where(WorkerRow.seen_at < time.time() - SILENT_SECONDS))
        session.merge(WorkerRow(id=worker, seen_at=time.time()))


def live_workers(database: Database) -> set[str]:
    with database.read() as session:
        heard = WorkerRow.seen_at >= time.time() - SILENT_SECONDS
        return set(session.scalars(select(WorkerRow.id).where(heard)))

"""What the command line runs."""

import logging
import signal
import socket
import threading
from contextlib import closing
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from patchface.errors import InputError
from patchface_service.app import create_app
from patchface_service.galleries.backup import Summary, restore_backup, write_backup
from patchface_service.service import Service
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import open_artifacts
from patchface_service.storage.database import SQLITE_FILE, connect
from patchface_service.storage.migrations import migrate

log = logging.getLogger(__name__)
SHUTDOWN_SECONDS = 8


def serve(settings: Settings) -> None:
    _start_logging()
    with _listen(settings) as listener:
        app = create_app(settings)
        # Requests are what runs in parallel, so each keeps to one core.
        threadpool_limits(1)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # Paths hold people's names.
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        log.info("Serving on http://%s:%d", host, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def work(settings: Settings) -> None:
    """Run jobs and finish erasures, without HTTP, until told to stop."""
    _start_logging()
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with Service(settings).running(serving=False):
        log.info("Waiting for jobs.")
        stop.wait()


def backup(settings: Settings, file: Path) -> Summary:
    if not settings.database_url and not (settings.data_folder / SQLITE_FILE).exists():
        raise InputError(
            "nothing_to_back_up",
            f"There is no patchface data in {settings.home}. Name its folder with --home.",
        )
    with closing(connect(settings)) as database:
        migrate(database)
        return write_backup(database, open_artifacts(settings, database), file)


def restore(settings: Settings, file: Path) -> Summary:
    with closing(connect(settings)) as database:
        migrate(database)
        return restore_backup(database, open_artifacts(settings, database), file)


def _start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("patchface_service").setLevel(logging.INFO)


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise InputError(
            "cannot_listen",
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}. "
            "Choose another with --host or --port.",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener

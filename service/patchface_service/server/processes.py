"""The two long-lived processes: the HTTP server, and a cluster's worker."""

import gc
import logging
import os
import signal
import socket
import threading
from contextlib import nullcontext

import uvicorn
from threadpoolctl import threadpool_limits

from patchface.errors import InputError
from patchface_service.guards.protocol import BoundedHeaders
from patchface_service.server.app import create_app
from patchface_service.server.startup import open_service, running
from patchface_service.settings import Settings
from patchface_service.storage.heap import use_one_heap
from patchface_service.storage.home import claiming_home
from patchface_service.telemetry.logs import start_logging

log = logging.getLogger(__name__)
SHUTDOWN_SECONDS = 8
# Longer than proxies keep an idle connection (Caddy: 120 s), or they send on one as it closes.
KEEP_ALIVE_SECONDS = 130


def serve(settings: Settings) -> None:
    start_logging(settings)
    use_one_heap()
    claim = claiming_home(settings) if settings.run_jobs else nullcontext()
    with claim, _listen(settings) as listener:
        app = create_app(settings)
        if first := app.state.service.keys.create_first():
            print(f"Admin API key, shown only this once: {first.key}", flush=True)
        if settings.require_keys is False:
            log.warning("API keys are off: whoever can reach the port is an admin.")
        # Requests are what runs in parallel, so each keeps to one core.
        threadpool_limits(1)
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy's own copy, which loads later
        gc.freeze()  # Collections then skip all that the imports made.
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # Paths hold people's names.
            http=BoundedHeaders,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        log.info("Serving on http://%s:%d", host, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def work(settings: Settings) -> None:
    """Run jobs and finish erasures, without HTTP, until told to stop."""
    start_logging(settings)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with claiming_home(settings), running(open_service(settings), serving=False):
        log.info("Waiting for jobs.")
        stop.wait()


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

"""The training process. It ends when it is idle, and the supervisor starts another when needed."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from filelock import FileLock

from patchface.errors import PatchfaceError
from patchface.vision import Vision
from patchface_service.background import Chore
from patchface_service.galleries.signatures import sign
from patchface_service.jobs.failures import explained
from patchface_service.jobs.heartbeat import HEARTBEAT_SECONDS, beat, worker_id
from patchface_service.jobs.queue import Queue
from patchface_service.jobs.spreading import Spreader
from patchface_service.jobs.supervisor import HAND_BACK_SECONDS, QUEUE_FAILED
from patchface_service.jobs.training import Attempt
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import open_artifacts
from patchface_service.storage.database import connect
from patchface_service.storage.weights import Weights
from patchface_service.telemetry.logs import start_logging

log = logging.getLogger("patchface_service.jobs.worker")
IDLE_SECONDS = 60
RECONCILE_SECONDS = 0.1


class Worker:
    def __init__(self, settings: Settings, stopping: threading.Event) -> None:
        self._settings, self._id, self._stopping = settings, worker_id(settings), stopping
        self._database = connect(settings)
        self._artifacts = open_artifacts(settings, self._database)
        self._weights = Weights(settings)
        self._queue = Queue(self._database, self._id, self._attempt)
        self._spreader = Spreader(self._sign)
        self._tasks: set[object] = set()
        self._busy_at = time.monotonic()

    def work(self) -> int:
        """Until told to stop, or idle. Returns the exit status."""
        self._beat()
        Chore(self._beat, HEARTBEAT_SECONDS).start()
        try:
            self._queue.launch()
            self._spreader.launch(self._settings.threads)
            while not self._stopping.wait(RECONCILE_SECONDS):
                jobs_remain = self._reconcile()
                if not self._tasks and time.monotonic() - self._busy_at > IDLE_SECONDS:
                    return QUEUE_FAILED if jobs_remain else 0
            self._queue.hand_back()
        except Exception as error:
            log.error("The queue of jobs failed.", exc_info=error)
            return QUEUE_FAILED
        return 0

    def _reconcile(self) -> bool:
        try:
            return self._queue.reconcile()
        except PatchfaceError:  # From our own database, which the heartbeat reports.
            return False

    def _attempt(self, job_id: str) -> None:
        keep_models, spread = self._settings.keep_models, self._spreader.spread
        with self._busy() as vision:
            Attempt(self._database, self._artifacts, vision, keep_models, job_id, spread).run()

    def _sign(self, people: list[str]) -> None:
        try:
            with self._busy() as vision:
                if vision.embedder:
                    sign(self._database, vision, people)
        except Exception as error:
            raise explained(error) from None

    @contextmanager
    def _busy(self) -> Iterator[Vision]:
        if self._stopping.is_set():
            threading.Event().wait()  # The jobs have just been handed back, and we are leaving.
        self._weights.refresh()
        self._tasks.add(task := object())
        try:
            yield self._weights.vision
        finally:
            self._busy_at = time.monotonic()
            self._tasks.remove(task)

    def _beat(self) -> None:
        beat(self._database, self._id)


def _take_pipe_from_parent() -> BinaryIO:
    """On Windows, a read that waits on standard input hangs any library that inspects it."""
    pipe = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    return pipe


def _exit_with_parent(pipe: BinaryIO, stopping: threading.Event) -> None:
    pipe.read()
    stopping.set()
    time.sleep(HAND_BACK_SECONDS)
    os._exit(0)


def main() -> None:
    # A signal to the whole group is the parent's to act on.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    pipe, stopping = _take_pipe_from_parent(), threading.Event()
    settings = Settings.model_validate_json(pipe.readline())
    threading.Thread(target=_exit_with_parent, args=[pipe, stopping], daemon=True).start()
    start_logging(settings)
    try:
        # The process of a server that was killed may still be on its way out.
        with FileLock(settings.data_folder / "worker.lock"):
            os._exit(Worker(settings, stopping).work())
    except Exception as error:
        log.error("The training process cannot start.", exc_info=error)
        os._exit(1)


if __name__ == "__main__":
    main()

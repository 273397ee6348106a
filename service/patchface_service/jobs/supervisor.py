"""Keeps a training process alive while there are jobs.

Training runs apart so that it has its own GIL, a low priority, and memory that is given back.
"""

import logging
import os
import subprocess
import sys
import time
from contextlib import suppress

from sqlalchemy import select

from patchface_service.background import Chore
from patchface_service.jobs import lifecycle
from patchface_service.jobs.heartbeat import live_workers, worker_id
from patchface_service.jobs.schedule import schedule
from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, JobRow
from patchface_service.storage.weights import Weights

log = logging.getLogger(__name__)
FALSE_START_SECONDS = 10
MOST_FALSE_STARTS = 6
HAND_BACK_SECONDS = 3
QUEUE_FAILED = 75  # The training process's exit status when DBOS fails, or runs nothing.


class Supervisor:
    def __init__(self, settings: Settings, database: Database, weights: Weights) -> None:
        self._settings, self._database, self._weights = settings, database, weights
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = 0.0
        self._false_starts = 0
        self._environment = os.environ.copy()  # before serving narrows BLAS to one thread
        self.chore = Chore(self.supervise, 0.5)

    def supervise(self) -> None:
        schedule(self._database, self._settings, self._weights.vision)
        if self._process and self._process.poll() is not None:
            self._note_exit(self._reap(self._process))
        if self._process is None:
            with self._database.read() as session:
                if session.scalar(select(JobRow.id).where(UNFINISHED).limit(1)):
                    self._start()

    def stop(self) -> None:
        """Running jobs go back in the queue."""
        if self._process:
            self._reap(self._process)

    def _start(self) -> None:
        self._started_at = time.monotonic()
        # It ends when its input closes, which is when this process does, however that happens.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "patchface_service.jobs.worker"],
            stdin=subprocess.PIPE,
            bufsize=0,
            env=self._environment,
            umask=0o077,
        )
        assert self._process.stdin
        with suppress(BrokenPipeError, ProcessLookupError):
            if hasattr(os, "setpriority"):
                # Set now, since on Linux only the threads that start later inherit it.
                niceness = os.nice(0) + self._settings.training_niceness
                os.setpriority(os.PRIO_PROCESS, self._process.pid, niceness)
            self._process.stdin.write(self._settings.model_dump_json().encode() + b"\n")

    def _reap(self, process: subprocess.Popen[bytes]) -> int:
        self._process = None
        with process:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=HAND_BACK_SECONDS)
            process.kill()
        return process.returncode

    def _note_exit(self, status: int) -> None:
        if status == QUEUE_FAILED:
            if self._database.discard_queue():
                log.warning("The queue of jobs did not work, so it is being rebuilt.")
        elif status:
            log.error("The training process ended with status %d.", status)
        early = status and time.monotonic() - self._started_at < FALSE_START_SECONDS
        self._false_starts = self._false_starts + 1 if early else 0
        if self._false_starts >= MOST_FALSE_STARTS:
            self._false_starts = 0
            self._give_up()

    def _give_up(self) -> None:
        """DBOS cannot end a job from a process that never gets as far as running it."""
        if live_workers(self._database) <= {worker_id(self._settings)}:
            with self._database.write() as session:
                for job in session.scalars(select(JobRow).where(UNFINISHED)).all():
                    lifecycle.fail(session, job, lifecycle.crashed())

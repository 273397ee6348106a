"""The training process. DBOS runs one job a gallery at a time, and resumes those that were cut off.

The `jobs` table is the truth, written with the change that called for the job. This process hands
its rows to DBOS, whose own records therefore hold nothing but ids.
"""

import logging
import os
import signal
import sys
import threading
import time

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from filelock import FileLock
from sqlalchemy import delete, select

from patchface_service.background import Chore
from patchface_service.errors import DiskFullError, UnavailableError
from patchface_service.jobs.supervisor import worker_id
from patchface_service.jobs.training import Attempt
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import open_artifacts
from patchface_service.storage.database import connect
from patchface_service.storage.tables import UNFINISHED, JobRow, WorkerRow
from patchface_service.storage.weights import Weights
from patchface_service.telemetry.logs import start_logging

log = logging.getLogger(__name__)
QUEUE = "training"
JOBS_AT_ONCE = 2  # so that one gallery's long training does not hold up another's erasure
IDLE_SECONDS = 60
HEARTBEAT_SECONDS = 2
SILENT_SECONDS = 15


class Worker:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._id = settings, worker_id(settings)
        self._database = connect(settings)
        self._artifacts = open_artifacts(settings, self._database)
        self._weights = Weights(settings)
        self._handed_over: set[str] = set()
        self._busy_at = time.monotonic()

        @DBOS.workflow(name="train")
        def workflow(job_id: str) -> None:
            self._see_through(job_id)

        self._workflow = workflow

    def work_until_idle(self) -> None:
        self._beat()
        DBOS(
            config={
                "name": "patchface",
                "system_database_url": self._database.queue_url,
                # Fixed, so that a job survives an upgrade. The workflow has no steps to replay.
                "application_version": "1",
                "executor_id": self._id,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        DBOS.register_queue(QUEUE, worker_concurrency=JOBS_AT_ONCE, partition_concurrency=1)
        Chore(self._hand_over, 0.1).start()
        Chore(self._beat, HEARTBEAT_SECONDS).start()
        Chore(self._relieve_silent_workers, HEARTBEAT_SECONDS).start()
        while time.monotonic() - self._busy_at < IDLE_SECONDS:
            time.sleep(1)

    def _see_through(self, job_id: str) -> None:
        while True:
            self._weights.refresh()
            attempt = Attempt(self._settings, self._database, self._artifacts, job_id)
            try:
                return attempt.run(self._id, self._weights.vision)
            except (UnavailableError, DiskFullError) as error:
                log.warning("Job %s is waiting for the database: %s", job_id, error)
                time.sleep(2)

    def _hand_over(self) -> None:
        with self._database.read() as session:
            jobs = session.scalars(
                select(JobRow).where(UNFINISHED).order_by(JobRow.created_at)
            ).all()
        for job in jobs:
            self._busy_at = time.monotonic()
            if job.id not in self._handed_over:
                # DBOS ignores a workflow id that it already has.
                with SetWorkflowID(job.id), SetEnqueueOptions(queue_partition_key=job.gallery_id):
                    DBOS.enqueue_workflow(QUEUE, self._workflow, job.id)
        self._handed_over = {job.id for job in jobs}
        if any(job.status == "queued" for job in jobs):
            DBOS.wake_queue(QUEUE)

    def _beat(self) -> None:
        with self._database.write() as session:
            session.merge(WorkerRow(id=self._id, seen_at=time.time()))

    def _relieve_silent_workers(self) -> None:
        silent = (WorkerRow.seen_at < time.time() - SILENT_SECONDS) & (WorkerRow.id != self._id)
        with self._database.read() as session:
            worker_ids = list(session.scalars(select(WorkerRow.id).where(silent)))
        if worker_ids:
            DBOS.recover_workflows(worker_ids)
            with self._database.write() as session:
                session.execute(delete(WorkerRow).where(silent, WorkerRow.id.in_(worker_ids)))


def _exit_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on.
    settings = Settings.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    start_logging(settings)
    # Two processes on one home would share a worker id, and take each other's jobs.
    with FileLock(settings.data_folder / "worker.lock"):
        Worker(settings).work_until_idle()
        os._exit(0)


if __name__ == "__main__":
    main()

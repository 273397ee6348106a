"""One attempt at a job: read the gallery, train, and publish the model."""

import logging
import time
from contextlib import suppress
from dataclasses import replace

from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface.models.artifact import load_model, save_model
from patchface.models.model import Model
from patchface.models.training import train
from patchface.vision import Vision
from patchface_service.errors import UnavailableError
from patchface_service.galleries.reports import record_of
from patchface_service.galleries.samples import load_samples, sample_ids_since, subjects_since
from patchface_service.jobs import lifecycle
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, JobRow, ModelRow

log = logging.getLogger(__name__)
MOST_ATTEMPTS = 4
# An erasure makes a young job start over. An older one publishes its model already doomed, and
# another job follows: otherwise a steady trickle of deletions would never let one finish.
RESTART_SECONDS = 15
SHARE_OF_FITTING = 0.95


class _Abandoned(Exception):
    """The job was cancelled, or has passed to another worker."""


class _Overtaken(Exception):
    """One of the samples has been erased."""


class Attempt:
    def __init__(
        self, settings: Settings, database: Database, artifacts: Artifacts, job_id: str
    ) -> None:
        self._settings, self._database, self._artifacts = settings, database, artifacts
        self._job_id = job_id
        self._number = 0
        self._started_at = self._checked_at = time.monotonic()

    def run(self, worker_id: str, vision: Vision) -> None:
        """Ends the job, unless the database cannot record that."""
        with suppress(_Abandoned):
            if not self._begin(worker_id):
                return
            try:
                self._train_until_published(vision)
            except _Abandoned:
                raise
            except Exception as error:
                if isinstance(error, PatchfaceError) and error.code == "database_unavailable":
                    raise
                with self._database.write() as session:
                    lifecycle.fail(session, self._job(session), _explained(error))

    def _begin(self, worker_id: str) -> bool:
        with self._database.write() as session:
            job = session.get(JobRow, self._job_id)
            if job is None or job.finished_at:
                return False
            if job.attempts >= MOST_ATTEMPTS:
                lifecycle.fail(session, job, lifecycle.crashed(job.attempts))
                return False
            job.attempts = self._number = job.attempts + 1
            job.status, job.worker_id = "running", worker_id
            return True

    def _train_until_published(self, vision: Vision) -> None:
        while True:
            with suppress(_Overtaken):
                return self._train(vision)

    def _train(self, vision: Vision) -> None:
        with self._database.write() as session:
            job = self._job(session)
            gallery = session.get_one(GalleryRow, job.gallery_id)
            job.revision, job.overtaken, job.progress = gallery.revision, False, 0.0
            gallery.untrained_changes = 0
            ids = {row.name: row.id for row in subjects_since(session, gallery, 0) if row.name}
            sample_ids = sample_ids_since(session, gallery, 0)
            active = lifecycle.active_model(session, gallery)
        wanted = {name: sample_ids.get(ids[name], []) for name in sorted(ids)}
        people = load_samples(self._database, vision, gallery.input, wanted)
        self._check(0.0)
        model = train(
            {name: list(samples.values()) for name, samples in people.items()},
            job.method,
            job.params,
            input=gallery.input,
            vision=vision,
            progress=self._hear_progress,
            previous=self._previous(active, job, vision),
        )
        origin = {
            "revision": gallery.revision,
            "subject_ids": [ids[name] for name in model.subjects],
        }
        self._check(SHARE_OF_FITTING)
        with self._artifacts.scratch.folder() as folder:
            model, file = replace(model, origin=origin), folder / "model.joblib"
            save_model(model, file)
            record = record_of(model, file, {name: list(people[name]) for name in people})
            record.revision, record.had_weights = gallery.revision, bool(vision.embedding_name)
            with self._artifacts.adding(job.id, file), self._database.write() as session:
                lifecycle.succeed(session, self._job(session), record, self._settings.keep_models)

    def _previous(self, active: ModelRow | None, job: JobRow, vision: Vision) -> Model | None:
        if active and active.embedding and active.method == job.method:
            with suppress(PatchfaceError):
                return load_model(self._artifacts.path(active.id), vision)
        return None

    def _hear_progress(self, fraction: float) -> None:
        if time.monotonic() - self._checked_at > 0.2:
            # The work so far is not thrown away for a database that is restarting.
            with suppress(UnavailableError):
                self._check(SHARE_OF_FITTING * float(fraction))

    def _check(self, progress: float) -> None:
        self._checked_at = time.monotonic()
        with self._database.write() as session:
            job = self._job(session)
            job.progress = max(job.progress, round(progress, 2))
        if job.overtaken and time.monotonic() - self._started_at < RESTART_SECONDS:
            raise _Overtaken

    def _job(self, session: Session) -> JobRow:
        job = session.get(JobRow, self._job_id)
        if job is None or job.status != "running" or job.attempts != self._number:
            raise _Abandoned
        return job


def _explained(error: Exception) -> PatchfaceError:
    if isinstance(error, PatchfaceError):
        return error
    log.error("Training failed.", exc_info=error)
    if isinstance(error, MemoryError):
        return PatchfaceError("out_of_memory", "Training ran out of memory. Use smaller settings.")
    return PatchfaceError(
        "training_failed", f"Training failed ({type(error).__name__}). See the service's log."
    )

"""One attempt at a job: read the gallery, train, and publish the model."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface.models.artifact import load_model, save_model
from patchface.models.model import Model
from patchface.models.training import train
from patchface.vision import Vision
from patchface_service.errors import UnavailableError
from patchface_service.galleries.active import active_model
from patchface_service.galleries.reports import record_of
from patchface_service.galleries.samples import load_samples, names_since, sample_ids_since
from patchface_service.jobs import lifecycle
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.model_files import new_model_id
from patchface_service.storage.tables import GalleryRow, JobRow, ModelRow

log = logging.getLogger(__name__)
# An erasure makes a young attempt start over. An older one, or one that completes an earlier
# erasure, publishes a model that holds the erased samples, and another job follows: otherwise a
# trickle of deletions would never let one finish.
RESTART_SECONDS = 15
SHARE_OF_FITTING = 0.95
CHECK_SECONDS = 0.2


class _Abandoned(Exception):
    """The job was cancelled, or a later attempt has taken it."""


class _SampleErased(Exception):
    pass


class Attempt:
    def __init__(
        self,
        database: Database,
        artifacts: Artifacts,
        vision: Vision,
        keep_models: int,
        job_id: str,
    ) -> None:
        self._database, self._artifacts, self._vision = database, artifacts, vision
        self._keep_models, self._job_id, self._model_id = keep_models, job_id, new_model_id()
        self._started_at = self._checked_at = time.monotonic()

    def run(self) -> None:
        """Ends the job, unless the database cannot record that."""
        with suppress(_Abandoned):
            self._begin()
            try:
                self._train_until_published()
            except Exception as error:
                if isinstance(error, _Abandoned) or database_is_away(error):
                    raise
                with self._database.write() as session:
                    lifecycle.fail(session, self._job(session), explained(error))

    def _begin(self) -> None:
        with self._database.write() as session:
            job = session.get(JobRow, self._job_id)
            if job is None or job.finished_at:
                raise _Abandoned
            job.status, job.model_id, job.started_at = "running", self._model_id, time.time()

    def _train_until_published(self) -> None:
        while True:
            with suppress(_SampleErased):
                return self._train()

    def _train(self) -> None:
        with self._database.write() as session:
            job = self._job(session)
            gallery = session.get_one(GalleryRow, job.gallery_id)
            job.revision, job.holds_erased, job.progress = gallery.revision, False, 0.0
            ids = {name: id for id, name in names_since(session, gallery, 0).items() if name}
            sample_ids = sample_ids_since(session, gallery, 0)
            active = active_model(session, gallery)
        wanted = {name: sample_ids.get(ids[name], []) for name in sorted(ids)}
        people, warnings = load_samples(self._database, self._vision, gallery.input, wanted)
        self._check(0.0)
        model = train(
            {name: list(samples.values()) for name, samples in people.items()},
            job.method,
            job.params,
            input=gallery.input,
            vision=self._vision,
            progress=self._hear_progress,
            previous=self._previous(active, job),
        )
        origin = {
            "revision": gallery.revision,
            "subject_ids": [ids[name] for name in model.subjects],
        }
        self._check(SHARE_OF_FITTING)
        trained_on = {name: list(samples) for name, samples in people.items()}
        self._publish(
            replace(model, origin=origin), gallery, trained_on, warnings + model.report.warnings
        )

    def _publish(
        self,
        model: Model,
        gallery: GalleryRow,
        sample_ids: Mapping[str, Sequence[str]],
        warnings: list[str],
    ) -> None:
        with self._artifacts.scratch.folder() as folder:
            file = folder / "model.joblib"
            save_model(model, file)
            record = record_of(model, file, sample_ids)
            record.id, record.had_weights = self._model_id, self._vision.notice is None
            record.embedding_at_hand = self._vision.embedding_id
            record.revision, record.changes = gallery.revision, gallery.changes
            with (
                self._artifacts.adding(record.id, file, for_job=True),
                self._database.write() as session,
            ):
                job = self._job(session)
                job.warnings = warnings
                lifecycle.succeed(session, job, record, self._keep_models)

    def _previous(self, active: ModelRow | None, job: JobRow) -> Model | None:
        if active and active.embedding and active.method == job.method:
            with suppress(PatchfaceError):
                return load_model(self._artifacts.path(active.id), self._vision)
        return None

    def _hear_progress(self, fraction: float) -> None:
        if time.monotonic() - self._checked_at > CHECK_SECONDS:
            # The work so far is not thrown away for a database that is restarting.
            with suppress(UnavailableError):
                self._check(SHARE_OF_FITTING * float(fraction))

    def _check(self, progress: float) -> None:
        self._checked_at = time.monotonic()
        with self._database.write() as session:
            job = self._job(session)
            job.progress = max(job.progress, round(progress, 2))
        young = time.monotonic() - self._started_at < RESTART_SECONDS
        if job.holds_erased and young and job.reason != "erasure":
            raise _SampleErased

    def _job(self, session: Session) -> JobRow:
        job = session.get(JobRow, self._job_id)
        if job is None or job.finished_at or job.model_id != self._model_id:
            raise _Abandoned
        return job


def database_is_away(error: BaseException) -> bool:
    return isinstance(error, PatchfaceError) and error.code == "database_unavailable"


def explained(error: Exception) -> PatchfaceError:
    """An unforeseen error's text may quote a name, so it is never stored."""
    if isinstance(error, PatchfaceError):
        return error
    log.error("Training failed.", exc_info=error)
    if isinstance(error, MemoryError):
        return PatchfaceError("out_of_memory", "Training ran out of memory. Use smaller settings.")
    return PatchfaceError(
        "training_failed", f"Training failed ({type(error).__name__}). See the service's log."
    )

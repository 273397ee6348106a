"""One attempt at a job: read the gallery, train or rewrite its model, and publish that."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from patchface.errors import PatchfaceError
from patchface.lre.parallel import stage
from patchface.models.artifact import load_model, save_model
from patchface.models.engine import Progress
from patchface.models.model import Model
from patchface.models.training import train
from patchface.vision import Vision
from patchface_service.errors import UnavailableError
from patchface_service.galleries.active import active_model
from patchface_service.galleries.reports import record_of, record_of_rewritten
from patchface_service.galleries.samples import (
    changed_since,
    damage_warning,
    names_of,
    sample_ids_of,
)
from patchface_service.galleries.signatures import is_signed, sign, unsigned
from patchface_service.jobs import lifecycle
from patchface_service.jobs.failures import database_is_away, explained
from patchface_service.jobs.rewriting import Changes, can_rewrite, origin_of, rewritten
from patchface_service.jobs.spreading import PEOPLE_A_PART
from patchface_service.jobs.streaming import Stream
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.model_files import new_model_id
from patchface_service.storage.tables import GalleryRow, JobRow, ModelRow

# An erasure makes a young attempt start over. An older one, or one that completes an earlier
# erasure, publishes a model that holds the erased samples, and another job follows: otherwise a
# trickle of deletions would never let one finish.
RESTART_SECONDS = 15
SHARE_OF_EMBEDDING, SHARE_OF_FITTING = 0.8, 0.95
FILE_NAME = "model.joblib"
CHECK_SECONDS = 0.2


class _Abandoned(Exception):
    """The job was cancelled, or a later attempt has taken it."""


class _StartOver(Exception):
    """A sample was erased, or turned out to be damaged."""


class Attempt:
    def __init__(
        self,
        database: Database,
        artifacts: Artifacts,
        vision: Vision,
        keep_models: int,
        job_id: str,
        spread: Callable[[Sequence[str], Progress], None] | None = None,
    ) -> None:
        self._database, self._artifacts, self._vision = database, artifacts, vision
        self._keep_models, self._job_id, self._model_id = keep_models, job_id, new_model_id()
        self._started_at = self._checked_at = time.monotonic()
        self._spread = spread
        self._damaged: set[str] = set()

    def run(self) -> None:
        """Ends the job, unless the database cannot record that."""
        with suppress(_Abandoned):
            job = self._begin()
            try:
                self._build_until_published(job)
            except Exception as error:
                if isinstance(error, _Abandoned) or database_is_away(error):
                    raise
                with self._database.write() as session:
                    lifecycle.fail(session, self._job(session), explained(error))

    def _begin(self) -> JobRow:
        with self._database.write() as session:
            job = session.get(JobRow, self._job_id)
            if job is None or job.finished_at:
                raise _Abandoned
            job.status, job.model_id, job.started_at = "running", self._model_id, time.time()
        return job

    def _build_until_published(self, job: JobRow) -> None:
        with self._artifacts.scratch.folder() as folder:
            if job.reason == "erasure" and self._rewrite(job, folder):
                return None
            while True:
                with suppress(_StartOver):
                    return self._train(job, folder)

    def _rewrite(self, job: JobRow, folder: Path) -> bool:
        """False if it takes a training."""
        active, model = self._active(job)
        if not (active and model and active.asked_params == job.params):
            return False
        changes = self._changes_since(active.revision)
        if not can_rewrite(model, changes):
            return False
        vision = self._vision.as_built(model.detector, model.embedding_id)
        save_model(rewritten(self._database, vision, model, changes), file := folder / FILE_NAME)
        record = record_of_rewritten(active, changes.gallery, file)
        self._publish(record, file, changes.gallery, [])
        return True

    def _train(self, job: JobRow, folder: Path) -> None:
        everyone = self._changes_since(0)
        gallery, vision = everyone.gallery, self._vision
        ids = {
            name: [each for each in everyone.sample_ids[id] if each not in self._damaged]
            for name, id in sorted((name, id) for id, name in everyone.names.items() if name)
        }
        begun = self._sign(gallery) if job.method == "ensemble" else 0.0
        stream = Stream(self._database, vision, gallery, ids)
        model = train(
            stream.people,
            job.method,
            job.params,
            input=gallery.input,
            vision=vision,
            progress=stage(self._hear_progress, begun, SHARE_OF_FITTING),
            previous=self._active(job)[1] if gallery.input == "crop" else None,
            views=stream.views if gallery.input == "photo" else None,
            scratch=folder,
        )
        if stream.damaged:
            self._damaged |= stream.damaged
            raise _StartOver
        self._check(SHARE_OF_FITTING)
        model = replace(model, origin=origin_of(model, everyone))
        save_model(model, file := folder / FILE_NAME)
        record = record_of(model, file, ids)
        record.had_weights, record.embedding_at_hand = vision.notice is None, vision.embedding_id
        record.changes = gallery.changes
        warnings = [*map(damage_warning, sorted(self._damaged)), *model.report.warnings]
        self._publish(record, file, gallery, warnings)

    def _changes_since(self, revision: int) -> Changes:
        with ExitStack() as stack:
            with self._database.write() as session:
                job = self._job(session)
                # Begun while no other writer can run, and read on after they can again.
                snapshot = stack.enter_context(self._database.read())
                gallery = snapshot.get_one(GalleryRow, job.gallery_id)
                job.revision, job.holds_erased, job.progress = gallery.revision, False, 0.0
            changed = changed_since(gallery, revision)
            return Changes(gallery, names_of(snapshot, changed), sample_ids_of(snapshot, changed))

    def _sign(self, gallery: GalleryRow) -> float:
        """Embeds the photos that have no vectors yet. Returns that work's share of the job."""
        if not is_signed(gallery, self._vision):
            return 0.0
        with self._database.read() as session:
            people = unsigned(session, self._vision, changed_since(gallery, 0))
        share = SHARE_OF_EMBEDDING * min(len(people) / gallery.people, 1)
        if self._spread and len(people) > PEOPLE_A_PART:
            self._spread(people, stage(self._hear_progress, 0, share))
        else:
            sign(self._database, self._vision, people)
        return share

    def _publish(
        self, record: ModelRow, file: Path, gallery: GalleryRow, warnings: list[str]
    ) -> None:
        record.id, record.revision = self._model_id, gallery.revision
        with (
            self._artifacts.adding(record.id, file, for_job=True),
            self._database.write() as session,
        ):
            job = self._job(session)
            job.warnings = warnings
            lifecycle.succeed(session, job, record, self._keep_models)

    def _active(self, job: JobRow) -> tuple[ModelRow | None, Model | None]:
        """The active model, if it is of the job's method and can be loaded."""
        with self._database.read() as session:
            gallery = session.get_one(GalleryRow, self._job(session).gallery_id)
            active = active_model(session, gallery)
        if active and active.method == job.method:
            with suppress(PatchfaceError):
                return active, load_model(self._artifacts.path(active.id), self._vision)
        return None, None

    def _hear_progress(self, fraction: float) -> None:
        if time.monotonic() - self._checked_at > CHECK_SECONDS:
            # The work so far is not thrown away for a database that is restarting.
            with suppress(UnavailableError):
                self._check(fraction)

    def _check(self, progress: float) -> None:
        self._checked_at = time.monotonic()
        with self._database.write() as session:
            job = self._job(session)
            job.progress = max(job.progress, round(progress, 2))
        young = time.monotonic() - self._started_at < RESTART_SECONDS
        if job.holds_erased and young and job.reason != "erasure":
            raise _StartOver

    def _job(self, session: Session) -> JobRow:
        job = session.get(JobRow, self._job_id)
        if job is None or job.finished_at or job.model_id != self._model_id:
            raise _Abandoned
        return job

"""The last step of erasure: delete the marked models and their files, and scrub the database."""

from sqlalchemy import delete, select, update

from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import UNFINISHED, ErasureRow, GalleryRow, JobRow, ModelRow

ERASURES_AT_ONCE = 5000
# A marked model serves, masked, until its replacement is active.
AWAITING_MODEL = (
    select(GalleryRow.id)
    .join(ModelRow, ModelRow.id == GalleryRow.model_id)
    .where(ModelRow.holds_erased)
)
AWAITING_JOB = select(JobRow.gallery_id).where(UNFINISHED, JobRow.holds_erased)
REPLACED = ModelRow.holds_erased & ModelRow.gallery_id.not_in(AWAITING_MODEL)
FINISHABLE = (
    select(ErasureRow.id)
    .filter_by(done=False)
    .where(ErasureRow.gallery_id.not_in(AWAITING_MODEL), ErasureRow.gallery_id.not_in(AWAITING_JOB))
    .limit(ERASURES_AT_ONCE)
)


class Cleaner:
    def __init__(self, database: Database, artifacts: Artifacts) -> None:
        self._database, self._artifacts = database, artifacts
        self._scrubbed: set[str] = set()
        self._swept = False

    def clean(self) -> None:
        with self._database.read() as session:
            pending = set(session.scalars(select(ErasureRow.id).filter_by(done=False)))
            finishable = session.scalars(FINISHABLE).all() if pending else []
            any_replaced = session.scalar(select(ModelRow.id).where(REPLACED).limit(1))
        if pending <= self._scrubbed or self._database.scrub():
            self._scrubbed = pending
        if any_replaced:
            with self._database.write() as session:
                session.execute(delete(ModelRow).where(REPLACED))
        if finishable or not self._swept:
            self._artifacts.list_strays_for_deletion()
            self._swept = True
        self._artifacts.delete_unused()
        if finished := self._scrubbed.intersection(finishable):
            with self._database.write() as session:
                session.execute(
                    update(ErasureRow).where(ErasureRow.id.in_(finished)).values(done=True)
                )
            self._scrubbed -= finished


def being_erased(database: Database) -> set[str]:
    """The ids of the galleries that have an erasure under way."""
    with database.read() as session:
        return set(session.scalars(select(ErasureRow.gallery_id).filter_by(done=False).distinct()))

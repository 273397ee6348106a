"""A backup is one zip file: a SQLite copy of the database, and the model files.

The copy is migrated when it is restored, so a backup opens in every later release, and moves
between SQLite and PostgreSQL.
"""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from patchface.errors import InputError
from patchface_service.galleries.erasure.deletion import replay_erasures
from patchface_service.galleries.lookup import ensure_default
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database, SqliteDatabase
from patchface_service.storage.files import move_durably, reporting_full_disk
from patchface_service.storage.migrations import migrate
from patchface_service.storage.tables import (
    ApiKeyRow,
    ErasureRow,
    GalleryRow,
    ModelRow,
    SampleRow,
    SubjectRow,
    Table,
    new_id,
)

DATABASE_MEMBER = "patchface.db"
GALLERY_TABLES = (GalleryRow, SubjectRow, SampleRow, ModelRow)


@dataclass(frozen=True)
class Summary:
    galleries: int
    people: int
    samples: int
    models: int


def write_backup(database: Database, artifacts: Artifacts, file: Path) -> Summary:
    with (
        _reporting_path("write", file),
        TemporaryDirectory(dir=file.parent, prefix=".partial-") as partial,
        artifacts.scratch.folder() as folder,
    ):
        with zipfile.ZipFile(Path(partial, "backup"), "w", strict_timestamps=False) as archive:
            with _opened(folder / DATABASE_MEMBER) as copy, copy.write() as target:
                with database.read() as source:
                    _copy(source, target, [*GALLERY_TABLES, ErasureRow, ApiKeyRow])
                for model in target.scalars(select(ModelRow)).all():
                    if model.doomed or not _add_file(archive, artifacts, model.id):
                        _leave_out(target, model)
                summary = _summary(target)
            archive.write(folder / DATABASE_MEMBER, DATABASE_MEMBER)
        move_durably(Path(partial, "backup"), file)
    return summary


def restore_backup(database: Database, artifacts: Artifacts, file: Path) -> Summary:
    """Replace every gallery with the backup's, in one step, less what has been erased since."""
    with _reporting_path("read", file), ExitStack() as stack:
        folder = stack.enter_context(artifacts.scratch.folder())
        archive = stack.enter_context(zipfile.ZipFile(file))
        copy = stack.enter_context(_opened(_extract(archive, DATABASE_MEMBER, folder / "copy.db")))
        source = stack.enter_context(copy.read())
        for model_id in source.scalars(select(ModelRow.id)).all():
            if not model_id.isalnum():
                raise zipfile.BadZipFile
            extracted = _extract(archive, _member(model_id), folder / "model")
            stack.enter_context(artifacts.adding(model_id, extracted))
        with database.write() as target:
            _replace(source, target)
            return _summary(target)


def _replace(source: Session, target: Session) -> None:
    # Keys come back only on a new installation: elsewhere, one may have been revoked since.
    unused = not any(_count(target, table) for table in (ApiKeyRow, SubjectRow, ErasureRow))
    target.execute(delete(GalleryRow))
    _copy(source, target, [*GALLERY_TABLES, ApiKeyRow] if unused else GALLERY_TABLES)
    known = set(target.scalars(select(ErasureRow.id)))
    target.add_all(
        ErasureRow(id=row.id, gallery_id=row.gallery_id, done=True)
        for row in source.scalars(select(ErasureRow))
        if row.id not in known
    )
    # What the restore has displaced is scrubbed from the disk like anything else that is erased.
    target.add(ErasureRow(gallery_id=""))
    target.execute(update(GalleryRow).values(epoch=new_id()))
    replay_erasures(target)
    ensure_default(target)


def _copy(source: Session, target: Session, tables: Sequence[type[Table]]) -> None:
    for table in tables:
        rows = source.execute(select(table.__table__), execution_options={"yield_per": 200})
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])


def _add_file(archive: zipfile.ZipFile, artifacts: Artifacts, model_id: str) -> bool:
    try:
        archive.write(artifacts.path(model_id), _member(model_id))
    except FileNotFoundError:  # It has been pruned since the snapshot.
        return False
    return True


def _leave_out(session: Session, model: ModelRow) -> None:
    session.delete(model)
    gallery = session.get_one(GalleryRow, model.gallery_id)
    if gallery.model_id == model.id:
        gallery.model_id, gallery.untrained_changes = None, gallery.samples
        gallery.people = 0 if model.imported else gallery.people
        gallery.pinned = gallery.read_only = False


def _member(model_id: str) -> str:
    return f"models/{model_id}.joblib"


def _extract(archive: zipfile.ZipFile, member: str, path: Path) -> Path:
    if member not in archive.namelist():
        raise zipfile.BadZipFile
    with archive.open(member) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    with closing(SqliteDatabase(path)) as database:
        migrate(database)
        yield database


@contextmanager
def _reporting_path(verb: str, file: Path) -> Iterator[None]:
    try:
        with reporting_full_disk():
            yield
    except OSError as error:
        raise InputError("backup_unusable", f"Cannot {verb} {file}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            "backup_unusable", f"{file} is damaged, or is not a patchface backup. Nothing changed."
        ) from error


def _count(session: Session, table: type[Table]) -> int:
    return session.scalar(select(func.count()).select_from(table)) or 0


def _summary(session: Session) -> Summary:
    galleries = session.scalars(select(GalleryRow)).all()
    return Summary(
        galleries=len(galleries),
        people=sum(gallery.people for gallery in galleries),
        samples=sum(gallery.samples for gallery in galleries),
        models=_count(session, ModelRow),
    )

"""A backup is one zip file: a SQLite copy of the database, and the model files.

The copy is migrated when it is restored, so a backup opens in every later release, and moves
between SQLite and PostgreSQL.
"""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from patchface.errors import InputError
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
    SignatureRow,
    SubjectRow,
    Table,
)

DATABASE_MEMBER = "patchface.db"
GALLERY_TABLES = (GalleryRow, SubjectRow, SampleRow, SignatureRow, ModelRow)


@dataclass(frozen=True)
class Summary:
    galleries: int
    people: int
    samples: int
    models: int


def write_backup(database: Database, artifacts: Artifacts, file: Path) -> Summary:
    with (
        reporting_path("write", file),
        TemporaryDirectory(dir=file.parent, prefix=".partial-") as partial,
        artifacts.scratch.folder() as folder,
    ):
        with zipfile.ZipFile(Path(partial, "backup"), "w", strict_timestamps=False) as archive:
            with opened(folder / DATABASE_MEMBER) as copy, copy.write() as target:
                with database.read() as source:
                    copy_tables(source, target, [*GALLERY_TABLES, ErasureRow, ApiKeyRow])
                for model in target.scalars(select(ModelRow)).all():
                    unfit = model.holds_erased or model.damaged
                    if unfit or not _add_file(archive, artifacts, model.id):
                        _leave_out(target, model)
                summary = summary_of(target)
            archive.write(folder / DATABASE_MEMBER, DATABASE_MEMBER)
        move_durably(Path(partial, "backup"), file)
    return summary


def copy_tables(source: Session, target: Session, tables: Sequence[type[Table]]) -> None:
    for table in tables:
        rows = source.execute(select(table.__table__), execution_options={"yield_per": 200})
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])


def _add_file(archive: zipfile.ZipFile, artifacts: Artifacts, model_id: str) -> bool:
    try:
        archive.write(artifacts.path(model_id), model_member(model_id))
    except FileNotFoundError:  # It has been pruned since the snapshot.
        return False
    return True


def _leave_out(session: Session, model: ModelRow) -> None:
    session.delete(model)
    gallery = session.get_one(GalleryRow, model.gallery_id)
    if gallery.model_id == model.id:
        gallery.model_id = None
        gallery.people = 0 if model.imported else gallery.people
        gallery.pinned = gallery.read_only = False


def model_member(model_id: str) -> str:
    return f"models/{model_id}.joblib"


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    with closing(SqliteDatabase(path)) as database:
        migrate(database)
        yield database


@contextmanager
def reporting_path(verb: str, file: Path) -> Iterator[None]:
    try:
        with reporting_full_disk():
            yield
    except OSError as error:
        raise InputError("backup_unusable", f"Cannot {verb} {file}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(
            "backup_unusable", f"{file} is damaged, or is not a patchface backup. Nothing changed."
        ) from error


def count_rows(session: Session, table: type[Table]) -> int:
    return session.scalar(select(func.count()).select_from(table)) or 0


def summary_of(session: Session) -> Summary:
    galleries = session.scalars(select(GalleryRow)).all()
    return Summary(
        galleries=len(galleries),
        people=sum(gallery.people for gallery in galleries),
        samples=sum(gallery.samples for gallery in galleries),
        models=count_rows(session, ModelRow),
    )

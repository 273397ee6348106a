"""Replaces every gallery with a backup's, in one step, less what has been erased since."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from patchface_service.errors import DamagedDatabaseError
from patchface_service.galleries.backup import (
    DATABASE_MEMBER,
    GALLERY_TABLES,
    Summary,
    copy_tables,
    count_rows,
    model_member,
    opened,
    reporting_path,
    summary_of,
)
from patchface_service.galleries.erasure.deletion import (
    erase_gallery,
    erase_imported_model,
    erase_samples,
    erase_subject,
    revoke_keys_of,
)
from patchface_service.galleries.lookup import ensure_default
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.files import Scratch
from patchface_service.storage.tables import (
    PRESENT,
    ApiKeyRow,
    ErasureRow,
    GalleryRow,
    ModelRow,
    SampleRow,
    SubjectRow,
    new_id,
)


@dataclass(frozen=True)
class Unpacked:
    """A backup that has been read to its end, and found whole."""

    rows: Session
    model_files: dict[str, Path]


@contextmanager
def unpacked(file: Path, scratch: Scratch) -> Iterator[Unpacked]:
    with ExitStack() as stack:
        folder = stack.enter_context(scratch.folder())
        with reporting_path("read", file), zipfile.ZipFile(file) as archive:
            try:
                copy = opened(_extract(archive, DATABASE_MEMBER, folder / "copy.db"))
                rows = stack.enter_context(stack.enter_context(copy).read())
                model_ids = rows.scalars(select(ModelRow.id)).all()
            except DamagedDatabaseError as error:
                raise zipfile.BadZipFile from error
            if not all(id.isalnum() for id in model_ids):
                raise zipfile.BadZipFile
            files = {id: _extract(archive, model_member(id), folder / id) for id in model_ids}
        yield Unpacked(rows, files)


def restore_backup(
    database: Database, artifacts: Artifacts, backup: Unpacked, *, with_keys: bool
) -> tuple[Summary, Summary]:
    """What there is now, and what was erased again."""
    with ExitStack() as stack:
        for model_id, file in backup.model_files.items():
            stack.enter_context(artifacts.adding(model_id, file))
        with database.write() as target:
            displaced = _gallery_ids(target)
            _replace(backup.rows, target, with_keys)
            erased_again = _replay_erasures(target)
            ensure_default(target)
            for name, _ in displaced - _gallery_ids(target):
                revoke_keys_of(target, name)
            return summary_of(target), erased_again


def is_unused(session: Session) -> bool:
    return not any(count_rows(session, table) for table in (ApiKeyRow, SubjectRow, ErasureRow))


def _gallery_ids(session: Session) -> set[tuple[str, str]]:
    named = select(GalleryRow.name, GalleryRow.id).where(GalleryRow.name != DEFAULT_GALLERY)
    return {(name, id) for name, id in session.execute(named)}


def _replace(source: Session, target: Session, with_keys: bool) -> None:
    target.execute(delete(GalleryRow))
    copy_tables(source, target, [*GALLERY_TABLES, ApiKeyRow] if with_keys else GALLERY_TABLES)
    known = set(target.scalars(select(ErasureRow.id)))
    target.add_all(
        ErasureRow(id=row.id, gallery_id=row.gallery_id, done=True)
        for row in source.scalars(select(ErasureRow))
        if row.id not in known
    )
    # What the restore has displaced is scrubbed from the disk like anything else that is erased.
    target.add(ErasureRow(gallery_id=""))
    target.execute(update(GalleryRow).values(epoch=new_id()))


def _replay_erasures(session: Session) -> Summary:
    """Erase again whatever a restore has brought back."""
    erased, before = select(ErasureRow.id), summary_of(session)
    for gallery in session.scalars(select(GalleryRow).where(GalleryRow.id.in_(erased))).all():
        erase_gallery(session, gallery)
    for gallery in session.scalars(select(GalleryRow)).all():
        subjects = select(SubjectRow).filter_by(gallery_id=gallery.id).where(PRESENT)
        for subject in session.scalars(subjects.where(SubjectRow.id.in_(erased))).all():
            erase_subject(session, gallery, subject)
        samples = select(SampleRow).filter_by(gallery_id=gallery.id)
        erase_samples(
            session, gallery, session.scalars(samples.where(SampleRow.id.in_(erased))).all()
        )
        models = select(ModelRow).filter_by(gallery_id=gallery.id)
        for model in session.scalars(models.where(ModelRow.id.in_(erased))).all():
            erase_imported_model(session, gallery, model)
    after = summary_of(session)
    marked = session.scalars(select(ModelRow.id).where(ModelRow.holds_erased)).all()
    return Summary(
        galleries=before.galleries - after.galleries,
        people=before.people - after.people,
        samples=before.samples - after.samples,
        models=before.models - after.models + len(marked),
    )


def _extract(archive: zipfile.ZipFile, member: str, path: Path) -> Path:
    if member not in archive.namelist():
        raise zipfile.BadZipFile
    with archive.open(member) as source, path.open("wb") as target:
        shutil.copyfileobj(source, target)
    return path

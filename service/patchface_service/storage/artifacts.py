"""Where model files live: in `home`/models, or in an object store with a local copy to map."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import delete, exists, select

from patchface.errors import InputError, PatchfaceError
from patchface_service.errors import StoreError
from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.files import (
    Scratch,
    move_durably,
    private_folder,
    reporting_full_disk,
)
from patchface_service.storage.model_files import HEAD_BYTES, SUFFIX, written_by_service
from patchface_service.storage.tables import UNFINISHED, ArtifactRow, JobRow, ModelRow

log = logging.getLogger(__name__)
HOLD_SECONDS = 3600
UNUSED = ArtifactRow.id.not_in(select(ModelRow.id)) & ~exists().where(
    UNFINISHED, JobRow.model_id == ArtifactRow.id
)


class Artifacts:
    """The database lists each file before it is written. A user's own files are left alone."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._folder = private_folder(settings.models_folder)
        self._served_file = settings.model
        self.scratch = open_scratch(settings)

    def path(self, model_id: str) -> Path:
        return self._folder / f"{model_id}{SUFFIX}"

    @contextmanager
    def adding(self, model_id: str, file: Path, *, for_job: bool = False) -> Iterator[None]:
        """Store a file from `scratch`. It stays only if the block records a model of that id.

        Meanwhile a job keeps its own file. Any other is held for a time, in case we are killed.
        """
        self._hold(model_id, 0 if for_job else time.time() + HOLD_SECONDS)
        try:
            self._put(model_id, file)
            yield
        finally:
            self._hold(model_id, 0)

    def delete_unused(self) -> None:
        unused = (ArtifactRow.held_until < time.time()) & UNUSED
        with self._database.read() as session:
            model_ids = session.scalars(select(ArtifactRow.id).where(unused)).all()
        for model_id in model_ids:
            self._remove(model_id)
            with self._database.write() as session:
                session.execute(delete(ArtifactRow).where(unused, ArtifactRow.id == model_id))

    def strays(self) -> list[str]:
        """The ids of files that the service wrote, and that this database does not list."""
        try:
            names = self._file_names()  # first, since a file is listed before it is written
            with self._database.read() as session:
                listed = set(session.scalars(select(ArtifactRow.id)))
            unlisted = [name for name in names if Path(name).stem not in listed]
            return [Path(name).stem for name in unlisted if written_by_service(name, self._head)]
        except StoreError as error:
            log.warning("Stray model files cannot be looked for. %s", error)
            return []

    def list_strays_for_deletion(self) -> None:
        for model_id in self.strays():
            with self._database.write() as session:
                if session.get(ArtifactRow, model_id) is None:
                    session.add(ArtifactRow(id=model_id, held_until=0))

    def forget_copy(self, model_id: str) -> bool:
        """Drop this machine's copy, if there is an original to fetch again."""
        return False

    def tidy(self) -> None:
        """Remove what this machine alone holds and no longer needs."""
        self.scratch.sweep()

    def _hold(self, model_id: str, until: float) -> None:
        with self._database.write() as session:
            session.merge(ArtifactRow(id=model_id, held_until=until))

    def _put(self, model_id: str, file: Path) -> None:
        move_durably(file, self.path(model_id))

    def _remove(self, model_id: str) -> None:
        self.path(model_id).unlink(missing_ok=True)

    def _file_names(self) -> list[str]:
        served = self._served_file and self._served_file.resolve()
        return [file.name for file in self._folder.glob(f"*{SUFFIX}") if file.resolve() != served]

    def _head(self, model_id: str) -> bytes:
        with suppress(OSError), self.path(model_id).open("rb") as file:
            return file.read(HEAD_BYTES)
        return b""


class RemoteArtifacts(Artifacts):
    def __init__(self, settings: Settings, database: Database) -> None:
        from fsspec.core import url_to_fs

        super().__init__(settings, database)
        self._folder = private_folder(self._folder / ".cache")
        try:
            self._store, self._root = url_to_fs(settings.artifact_url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise InputError(
                "invalid_setting",
                "PATCHFACE_ARTIFACT_URL must look like s3://bucket/prefix, "
                "and needs patchface's `cluster` extra.",
            ) from error

    def path(self, model_id: str) -> Path:
        cached = super().path(model_id)
        if not cached.exists():
            # A file that the store lacks is absent here too, and callers report that.
            with self.scratch.folder() as folder, _reaching_store(), suppress(FileNotFoundError):
                self._store.get_file(self._key(model_id), str(folder / cached.name))
                move_durably(folder / cached.name, cached)
        return cached

    def forget_copy(self, model_id: str) -> bool:
        super().path(model_id).unlink(missing_ok=True)
        return True

    def tidy(self) -> None:
        super().tidy()
        if cached := list(self._folder.glob(f"*{SUFFIX}")):
            with self._database.read() as session:
                current = set(session.scalars(select(ModelRow.id)))
            for file in cached:
                if file.stem not in current:
                    file.unlink(missing_ok=True)

    def _key(self, model_id: str) -> str:
        return f"{self._root}/{model_id}{SUFFIX}"

    def _put(self, model_id: str, file: Path) -> None:
        with _reaching_store():
            try:
                self._store.put_file(str(file), self._key(model_id))
            except FileNotFoundError:
                # Only now, since credentials for one prefix may not even ask about the bucket.
                self._store.makedirs(self._root, exist_ok=True)
                self._store.put_file(str(file), self._key(model_id))

    def _remove(self, model_id: str) -> None:
        with _reaching_store(), suppress(FileNotFoundError):
            self._store.rm_file(self._key(model_id))

    def _file_names(self) -> list[str]:
        with _reaching_store(), suppress(FileNotFoundError):
            return [Path(key).name for key in self._store.ls(self._root, detail=False)]
        return []

    def _head(self, model_id: str) -> bytes:
        with _reaching_store(), suppress(FileNotFoundError):
            return self._store.cat_file(self._key(model_id), start=0, end=HEAD_BYTES)
        return b""


def open_scratch(settings: Settings) -> Scratch:
    return Scratch(private_folder(settings.models_folder) / ".scratch")


def open_artifacts(settings: Settings, database: Database) -> Artifacts:
    return (RemoteArtifacts if settings.artifact_url else Artifacts)(settings, database)


@contextmanager
def _reaching_store() -> Iterator[None]:
    try:
        with reporting_full_disk():
            yield
    except PatchfaceError:
        raise
    except Exception as error:  # Each store's driver has errors of its own.
        raise StoreError(
            "store_unavailable",
            f"The artifact store failed ({type(error).__name__}). Check PATCHFACE_ARTIFACT_URL "
            "and its credentials, and try again.",
        ) from error

"""Finds a gallery inside a transaction, and says why one cannot be used."""

from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface_service.errors import ConflictError, NotFoundError
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.storage.tables import GalleryRow, Table

Row = TypeVar("Row", bound=Table)


def ensure_default(session: Session) -> None:
    if gallery_named(session, DEFAULT_GALLERY) is None:
        session.add(GalleryRow(name=DEFAULT_GALLERY, input="photo"))


def gallery_named(session: Session, name: str) -> GalleryRow | None:
    return session.scalar(select(GalleryRow).where(GalleryRow.name == name))


def find_gallery(session: Session, name: str) -> GalleryRow:
    if gallery := gallery_named(session, name):
        return gallery
    raise unknown_gallery(name)


def row_by_id(session: Session, table: type[Row], id: str) -> Row | None:
    """For an id from a caller, which may hold characters that a database refuses."""
    return session.get(table, id) if id.isascii() and id.isalnum() else None


def check_writable(gallery: GalleryRow) -> None:
    if gallery.read_only:
        raise read_only_error(gallery.name)


def unknown_gallery(name: str) -> NotFoundError:
    return NotFoundError(
        "unknown_gallery", f"There is no gallery {name!r}. Create it with PUT /galleries/{name}."
    )


def nothing_enrolled(gallery: str) -> ConflictError:
    return ConflictError(
        "nothing_enrolled",
        f"Nobody is enrolled in the gallery {gallery!r}. Use POST /enroll first.",
    )


def read_only_error(gallery: str) -> ConflictError:
    return ConflictError(
        "read_only_gallery",
        f"The gallery {gallery!r} serves a model that was imported or given by --model. It has no "
        "samples behind it, so it is read-only. Use another gallery.",
    )

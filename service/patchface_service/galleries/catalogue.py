"""Creates, lists and deletes galleries."""

from collections.abc import Collection

from sqlalchemy import select

from patchface.models.engine import InputKind
from patchface_service.api.schemas.galleries import Gallery
from patchface_service.errors import ConflictError
from patchface_service.galleries import roster
from patchface_service.galleries.erasure import erase_gallery, start_afresh
from patchface_service.service import Service
from patchface_service.storage.tables import ErasureRow, GalleryRow


def list_galleries(service: Service) -> list[Gallery]:
    rows, erasing = service.live.poll(), _being_erased(service)
    return [_describe(rows[name], erasing) for name in sorted(rows)]


def get_gallery(service: Service, name: str) -> Gallery:
    service.live.poll()
    return _describe(service.live.row(name), _being_erased(service))


def put_gallery(service: Service, name: str, input: InputKind) -> bool:
    """Create the gallery, or change an empty one. True if it is new."""
    if file_model := service.live.from_file(name):
        if file_model.gallery.input != input:
            raise roster.read_only_error(name)
        return False
    with service.database.write() as session:
        gallery = roster.gallery_named(session, name)
        if gallery is None:
            session.add(GalleryRow(name=name, input=input))
        elif gallery.input != input:
            check_empty(gallery, f"its input stays {gallery.input}")
            gallery.input, gallery.method, gallery.params = input, None, {}
            start_afresh(session, gallery)
    service.live.poll()
    return gallery is None


def delete_gallery(service: Service, name: str) -> None:
    with service.changing(name) as (session, gallery):
        erase_gallery(session, gallery)


def check_empty(gallery: GalleryRow, consequence: str) -> None:
    if gallery.people:
        raise ConflictError(
            "gallery_not_empty",
            f"The gallery {gallery.name!r} has people in it, so {consequence}. "
            "Delete it first, or use another name.",
        )


def _being_erased(service: Service) -> set[str]:
    with service.database.read() as session:
        return set(session.scalars(select(ErasureRow.gallery_id).filter_by(done=False).distinct()))


def _describe(row: GalleryRow, erasing: Collection[str]) -> Gallery:
    return Gallery(
        name=row.name,
        input=row.input,
        people=row.people,
        samples=row.samples,
        revision=row.revision,
        model=row.model_id,
        pinned=row.pinned,
        read_only=row.read_only,
        erasing=row.id in erasing,
    )

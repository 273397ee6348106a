"""Creates, lists and deletes galleries."""

from collections.abc import Collection

from patchface.samples import InputKind
from patchface_service.errors import ConflictError
from patchface_service.galleries import lookup
from patchface_service.galleries.erasure.cleanup import being_erased
from patchface_service.galleries.erasure.deletion import erase_gallery, start_afresh
from patchface_service.galleries.live import LiveGalleries
from patchface_service.schemas.galleries import Fault, Gallery
from patchface_service.storage.tables import GalleryRow


def list_galleries(live: LiveGalleries) -> list[Gallery]:
    rows, erasing = live.poll(), being_erased(live.database)
    problems = live.problems()
    return [_describe(rows[name], erasing, problems.get(name)) for name in sorted(rows)]


def get_gallery(live: LiveGalleries, name: str) -> Gallery:
    live.poll()
    return _describe(live.row(name), being_erased(live.database), live.problems().get(name))


def put_gallery(live: LiveGalleries, name: str, input: InputKind) -> bool:
    """Create the gallery, or change an empty one. True if it is new."""
    if file_model := live.from_file(name):
        if file_model.gallery.input != input:
            raise lookup.read_only_error(name)
        return False
    with live.database.write() as session:
        gallery = lookup.gallery_named(session, name)
        if gallery is None:
            session.add(GalleryRow(name=name, input=input))
        elif gallery.input != input:
            check_empty(gallery, f"its input stays {gallery.input}")
            gallery.input, gallery.method, gallery.params = input, None, {}
            start_afresh(session, gallery)
    live.poll()
    return gallery is None


def delete_gallery(live: LiveGalleries, name: str) -> None:
    with live.changing(name) as (session, gallery):
        erase_gallery(session, gallery)


def check_empty(gallery: GalleryRow, consequence: str) -> None:
    if gallery.people:
        raise ConflictError(
            "gallery_not_empty",
            f"The gallery {gallery.name!r} has people in it, so {consequence}. "
            "Delete it first, or use another name.",
        )


def _describe(row: GalleryRow, erasing: Collection[str], problem: Fault | None) -> Gallery:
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
        problem=problem,
    )

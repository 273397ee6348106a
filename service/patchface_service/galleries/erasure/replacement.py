"""The second step of erasure: an active model that holds erased samples is replaced."""

from sqlalchemy.orm import Session

from patchface_service.storage.tables import GalleryRow, ModelRow


def awaits_replacement(session: Session, gallery: GalleryRow) -> bool:
    active = session.get(ModelRow, gallery.model_id) if gallery.model_id else None
    return active is not None and active.doomed


def give_up_replacing(gallery: GalleryRow) -> None:
    """Erasure does not wait on a training that cannot be done: a draft serves instead."""
    gallery.model_id, gallery.pinned = None, False

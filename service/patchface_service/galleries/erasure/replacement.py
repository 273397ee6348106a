"""The second step of erasure: an active model that holds erased samples is replaced."""

from sqlalchemy.orm import Session

from patchface_service.galleries.active import active_model
from patchface_service.storage.tables import GalleryRow


def awaits_replacement(session: Session, gallery: GalleryRow) -> bool:
    active = active_model(session, gallery)
    return active is not None and active.holds_erased


def give_up_replacing(gallery: GalleryRow) -> None:
    """Erasure does not wait on a training that cannot be done: a draft serves instead."""
    gallery.model_id, gallery.pinned = None, False

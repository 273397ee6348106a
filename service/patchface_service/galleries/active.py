"""A gallery's active model, inside a transaction."""

from sqlalchemy.orm import Session

from patchface.vision import Vision
from patchface_service.storage.tables import GalleryRow, ModelRow


def active_model(session: Session, gallery: GalleryRow) -> ModelRow | None:
    return session.get(ModelRow, gallery.model_id) if gallery.model_id else None


def make_active(gallery: GalleryRow, model: ModelRow, *, pinned: bool) -> None:
    """Automatic training follows this model's recipe from now on."""
    gallery.model_id, gallery.pinned = model.id, pinned
    if not model.imported:
        gallery.method, gallery.params = model.method, model.asked_params


def has_lost_its_weights(model: ModelRow, vision: Vision) -> bool:
    """Whatever took its place now, a draft or a new model, would be much worse."""
    return model.had_weights and bool(model.detector or model.embedding) and bool(vision.notice)

"""A gallery as it is served: the active model, brought up to today's people."""

from dataclasses import dataclass, field
from pathlib import Path

from patchface.models.model import Model
from patchface.vision import Vision
from patchface_service.galleries.directory import Directory
from patchface_service.schemas.galleries import Fault
from patchface_service.storage.tables import GalleryRow

FILE_MODEL_ID, DRAFT_ID = "file", "draft"
MODEL_DAMAGED = "model_damaged"


@dataclass(frozen=True)
class Served:
    """Never changed, so a request needs no lock. The model knows people by id."""

    gallery: GalleryRow
    available: Vision  # the service's, at the time
    vision: Vision  # as the model was built
    model: Model | None = None
    model_id: str = DRAFT_ID
    file: Path | None = None  # of a model given by `--model`
    problem: Fault | None = None  # why a draft answers in the active model's place
    revision: int = 0
    names: Directory = field(default_factory=Directory)

    def has_people_of(self, gallery: GalleryRow) -> bool:
        return self.gallery.epoch == gallery.epoch and self.revision >= gallery.revision

    def has_model_of(self, gallery: GalleryRow, available: Vision) -> bool:
        same_model = (self.gallery.epoch, self.gallery.model_id) == (
            gallery.epoch,
            gallery.model_id,
        )
        return same_model and self.available is available

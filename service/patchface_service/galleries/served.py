"""A gallery as it is served: the active model, brought up to today's people."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

from patchface.errors import ArtifactError, LimitError, MissingWeightsError
from patchface.models.artifact import load_model
from patchface.models.model import Model
from patchface.models.training import draft
from patchface.names import normalise_name
from patchface.vision import Vision
from patchface.vision.weights import pull_weights
from patchface_service.errors import UnavailableError
from patchface_service.galleries.lookup import find_gallery
from patchface_service.galleries.samples import load_samples, sample_ids_since, subjects_since
from patchface_service.schemas.galleries import DEFAULT_GALLERY
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, ModelRow
from patchface_service.storage.weights import Weights

log = logging.getLogger(__name__)
FILE_MODEL_ID = "file"
PEOPLE_AT_ONCE = 500
# A draft takes its geometry from its first samples, so a small one is redone as it doubles.
REDRAFT_UP_TO = 256


@dataclass(frozen=True)
class Served:
    """Never changed, so a request needs no lock. The model knows people by id."""

    gallery: GalleryRow
    available: Vision  # the service's, at the time
    vision: Vision  # as the model was built
    model: Model | None = None
    model_id: str = "draft"
    file: Path | None = None  # of a model given by `--model`
    revision: int = 0
    names: dict[str, str] = field(default_factory=dict)
    ids: dict[str, str] = field(default_factory=dict)

    def has_people_of(self, gallery: GalleryRow) -> bool:
        return self.gallery.epoch == gallery.epoch and self.revision >= gallery.revision

    def has_model_of(self, gallery: GalleryRow, available: Vision) -> bool:
        same_model = (self.gallery.epoch, self.gallery.model_id) == (
            gallery.epoch,
            gallery.model_id,
        )
        return same_model and self.available is available


def catch_up(
    database: Database, artifacts: Artifacts, available: Vision, name: str, old: Served | None
) -> Served:
    """With the same model as `old`, the work is only that of the people who changed."""
    with database.read() as session:
        gallery = find_gallery(session, name)
        record = session.get(ModelRow, gallery.model_id) if gallery.model_id else None
        if old and (not old.has_model_of(gallery, available) or _outgrown(old, gallery)):
            old = None
        subjects = subjects_since(session, gallery, old.revision if old else 0)
        built_at = old.revision if old else record.revision if record else 0
        changed = sample_ids_since(session, gallery, built_at)

    served = old or _open(artifacts, available, gallery, record)
    names, ids = served.names.copy(), served.ids.copy()
    for subject in subjects:
        if subject.id in names:
            del ids[names.pop(subject.id)]
    for subject in subjects:
        if subject.name is not None:
            names[subject.id], ids[subject.name] = subject.name, subject.id
    try:
        model = _updated(database, served, changed)
    except LimitError as error:
        log.warning("The gallery %r has outgrown its model, so a draft serves: %s", name, error)
        with database.read() as session:
            everyone = sample_ids_since(session, gallery, 0)
        served = Served(gallery, available, available)
        model = _updated(database, served, {id: everyone.get(id, []) for id in names})
    return replace(
        served, gallery=gallery, model=model, revision=gallery.revision, names=names, ids=ids
    )


def serve_file(path: Path, weights: Weights) -> Served:
    """The default gallery under `--model`. It exists in this process only."""
    try:
        model, vision = load_as_built(path, weights.vision)
    except MissingWeightsError:
        if not weights.downloadable:
            raise
        pull_weights(weights.folder)
        weights.refresh()
        model, vision = load_as_built(path, weights.vision)
    gallery = GalleryRow(id=FILE_MODEL_ID, name=DEFAULT_GALLERY, revision=0)
    adopt(gallery, model, FILE_MODEL_ID)
    return _under_own_names(
        Served(gallery, weights.vision, vision, model, FILE_MODEL_ID, path), model
    )


def adopt(gallery: GalleryRow, model: Model, model_id: str) -> None:
    """Make a gallery the read-only front of a model that was trained elsewhere."""
    gallery.input, gallery.vector_length = model.input, model.vector_length
    gallery.people, gallery.samples = len(model.subjects), 0
    gallery.model_id, gallery.pinned, gallery.read_only = model_id, True, True


def load_as_built(path: Path, available: Vision) -> tuple[Model, Vision]:
    model = load_model(path, available)
    return model, available.as_built(model.detector, model.embedding_id)


def _open(
    artifacts: Artifacts, available: Vision, gallery: GalleryRow, record: ModelRow | None
) -> Served:
    if record is None:
        return Served(gallery, available, available)
    try:
        model, vision = load_as_built(artifacts.path(record.id), available)
    except ArtifactError as error:
        raise UnavailableError(
            error.code,
            f"The file of the active model, {record.id}, is missing, damaged or from a newer "
            "release. Train again, or activate another model.",
        ) from error
    served = Served(gallery, available, vision, model, record.id)
    if record.imported:
        return _under_own_names(served, model)
    return replace(served, model=replace(model, subjects=tuple(model.origin["subject_ids"])))


def _under_own_names(served: Served, model: Model) -> Served:
    names = {name: name for name in model.subjects}
    return replace(served, names=names, ids={normalise_name(name): name for name in names})


def _outgrown(old: Served, gallery: GalleryRow) -> bool:
    if gallery.model_id or old.model is None:
        return False
    return 2 * old.model.report.samples <= gallery.samples <= REDRAFT_UP_TO


def _updated(database: Database, served: Served, changed: dict[str, list[str]]) -> Model | None:
    model, input, people = served.model, served.gallery.input, list(changed.items())
    for start in range(0, len(people), PEOPLE_AT_ONCE):
        batch = dict(people[start : start + PEOPLE_AT_ONCE])
        loaded = load_samples(database, served.vision, input, batch)
        changes = {subject_id: list(samples.values()) for subject_id, samples in loaded.items()}
        if model:
            model = model.updated(changes)
        elif any(changes.values()):
            model = draft(changes, input=input, vision=served.vision)
    return model

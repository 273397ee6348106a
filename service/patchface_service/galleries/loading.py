"""Opens a model's file to serve it, and decides what answers when that fails."""

from dataclasses import replace
from pathlib import Path

from sqlalchemy import select, update

from patchface.errors import ArtifactError, LimitError, MissingWeightsError, PatchfaceError
from patchface.models.artifact import load_model
from patchface.models.model import Model
from patchface.vision import Vision
from patchface.vision.weights import pull_weights
from patchface_service.errors import UnavailableError
from patchface_service.galleries.active import has_lost_its_weights
from patchface_service.galleries.directory import Directory
from patchface_service.galleries.reports import record_of
from patchface_service.galleries.served import FILE_MODEL_ID, MODEL_DAMAGED, Served
from patchface_service.schemas.galleries import DEFAULT_GALLERY, Fault
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow, ModelRow
from patchface_service.storage.weights import Weights


def why_a_draft_answers(error: PatchfaceError, record: ModelRow, available: Vision) -> Fault:
    """Raises where a draft cannot answer, or would be much worse than the model."""
    model = f"the active model, {record.id},"
    if isinstance(error, MissingWeightsError):
        if record.imported or has_lost_its_weights(record, available):
            raise error
        code, cause = "embedding_changed", f"{model} was built with another embedding"
    elif isinstance(error, LimitError):
        code, cause = "model_outgrown", f"the gallery has outgrown the method of {model[:-1]}"
    elif record.imported or error.code == "model_too_new":
        raise UnavailableError(
            error.code,
            f"The file of {model} is missing, damaged or from a newer release. "
            "Train or import it again, or activate another model.",
        ) from error
    else:
        code, cause = MODEL_DAMAGED, f"the file of {model} is missing or damaged"
    return Fault(code=code, detail=f"A draft answers until the next training, because {cause}.")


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
    record = record_of(model, path)
    record.id = FILE_MODEL_ID
    adopt(gallery, record, model.vector_length)
    return _under_own_names(
        Served(gallery, weights.vision, vision, model, FILE_MODEL_ID, path), model
    )


def adopt(gallery: GalleryRow, record: ModelRow, vector_length: int | None) -> None:
    """Make a gallery the read-only front of a model that was trained elsewhere."""
    gallery.input, gallery.vector_length = record.input, vector_length
    gallery.people, gallery.samples = record.report["people"], 0
    gallery.model_id, gallery.pinned, gallery.read_only = record.id, True, True
    gallery.method, gallery.params = None, {}


def load_as_built(path: Path, available: Vision) -> tuple[Model, Vision]:
    model = load_model(path, available)
    return model, available.as_built(model.detector, model.embedding_id)


def open_model(
    artifacts: Artifacts, available: Vision, gallery: GalleryRow, record: ModelRow | None
) -> Served:
    if record is None:
        return Served(gallery, available, available)
    try:
        model, vision = load_as_built(artifacts.path(record.id), available)
    except ArtifactError:
        if not artifacts.forget_copy(record.id):
            raise
        model, vision = load_as_built(artifacts.path(record.id), available)
    served = Served(gallery, available, vision, model, record.id)
    if record.imported:
        return _under_own_names(served, model)
    return replace(served, model=replace(model, subjects=tuple(model.origin["subject_ids"])))


def note_condition(database: Database, served: Served) -> None:
    """Write down what loading showed of the active model, so that it is trained again."""
    if served.problem and served.problem.code == MODEL_DAMAGED:
        flag = ModelRow.damaged
    elif served.model and served.model.outdated:
        flag = ModelRow.outdated
    else:
        return
    unnoted = (ModelRow.id == served.gallery.model_id) & ~flag
    with database.read() as session:
        if not session.scalar(select(ModelRow.id).where(unnoted)):
            return
    with database.write() as session:
        session.execute(update(ModelRow).where(unnoted).values({flag: True}))


def _under_own_names(served: Served, model: Model) -> Served:
    return replace(served, names=Directory().changed((name, name) for name in model.subjects))

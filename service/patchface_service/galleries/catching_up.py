"""Brings a served gallery up to today's people and model."""

import logging
from dataclasses import replace

from patchface.errors import ArtifactError, LimitError, MissingWeightsError
from patchface.models.calibration import REFERENCE_FPIR
from patchface.models.model import Model
from patchface.models.training import draft
from patchface.vision import Vision
from patchface_service.galleries.active import active_model
from patchface_service.galleries.directory import Directory
from patchface_service.galleries.loading import open_model, why_a_draft_answers
from patchface_service.galleries.lookup import find_gallery
from patchface_service.galleries.samples import load_samples, names_since, sample_ids_since
from patchface_service.galleries.served import DRAFT_ID, Served
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow

log = logging.getLogger(__name__)
PEOPLE_AT_ONCE = 500
# A draft takes its geometry from its first samples, so a small one is redone as it doubles.
REDRAFT_UP_TO = 256


def catch_up(
    database: Database, artifacts: Artifacts, available: Vision, name: str, old: Served | None
) -> Served:
    """With the same model as `old`, the work is only that of the people who changed."""
    with database.read() as session:
        gallery = find_gallery(session, name)
        record = active_model(session, gallery)
        # The names outlast a change of model.
        named = old if old and old.gallery.epoch == gallery.epoch else None
        renamed = names_since(session, gallery, named.revision if named else 0)
        if old and (not old.has_model_of(gallery, available) or _needs_new_draft(old, gallery)):
            old = None
        built_at = old.revision if old else record.revision if record else 0
        changed = sample_ids_since(session, gallery, built_at)

    names = (named.names if named else Directory()).changed(renamed.items())
    try:
        served = old or open_model(artifacts, available, gallery, record)
        if gallery.read_only:
            return replace(served, gallery=gallery, revision=gallery.revision)
        model = _updated(database, served, changed)
    except (ArtifactError, LimitError, MissingWeightsError) as error:
        if record is None:
            raise
        with database.read() as session:
            replaced = find_gallery(session, name).model_id != gallery.model_id
            everyone = sample_ids_since(session, gallery, 0)
        if replaced:  # and its file deleted, while we opened it
            return catch_up(database, artifacts, available, name, None)
        problem = why_a_draft_answers(error, record, available)
        log.warning(problem.detail)
        served = Served(gallery, available, available, problem=problem)
        fpir = record.params.get("fpir", REFERENCE_FPIR)  # as strict as what it stands in for
        model = _updated(database, served, {id: everyone.get(id, []) for id in names}, fpir)
    return replace(served, gallery=gallery, model=model, revision=gallery.revision, names=names)


def _needs_new_draft(old: Served, gallery: GalleryRow) -> bool:
    if old.model_id != DRAFT_ID or old.model is None:
        return False
    return 2 * old.model.report.samples <= gallery.samples <= REDRAFT_UP_TO


def _updated(
    database: Database, served: Served, changed: dict[str, list[str]], fpir: float = REFERENCE_FPIR
) -> Model | None:
    model, input, people = served.model, served.gallery.input, list(changed.items())
    for start in range(0, len(people), PEOPLE_AT_ONCE):
        batch = dict(people[start : start + PEOPLE_AT_ONCE])
        loaded, _ = load_samples(database, served.vision, input, batch)
        changes = {subject_id: list(samples.values()) for subject_id, samples in loaded.items()}
        if model:
            model = model.updated(changes)
        elif any(changes.values()):
            model = draft(changes, input=input, vision=served.vision, fpir=fpir)
    return model

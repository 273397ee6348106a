"""Brings a served gallery up to today's people and model."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import ColumnElement

from patchface.errors import ArtifactError, LimitError, MissingWeightsError
from patchface.models.calibration import REFERENCE_FPIR
from patchface.models.model import Model
from patchface.models.training import draft
from patchface.samples import InputKind, Sample
from patchface.vision import Vision
from patchface_service.errors import DiskFullError
from patchface_service.galleries.active import active_model
from patchface_service.galleries.directory import Directory
from patchface_service.galleries.loading import open_model, why_a_draft_answers
from patchface_service.galleries.lookup import find_gallery
from patchface_service.galleries.samples import (
    changed_since,
    load_samples,
    names_of,
    resampled_since,
    sample_ids_of,
)
from patchface_service.galleries.served import DRAFT_ID, Served
from patchface_service.galleries.signatures import is_signed, load_views, sign, unsigned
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
        renamed = names_of(session, changed_since(gallery, named.revision if named else 0))
        if old and (not old.has_model_of(gallery, available) or _needs_new_draft(old, gallery)):
            old = None
        built_at = old.revision if old else record.revision if record else 0
        changed = sample_ids_of(session, resampled_since(gallery, built_at))

    names = (named.names if named else Directory()).changed(renamed.items())
    try:
        served = old or open_model(artifacts, available, gallery, record)
        if gallery.read_only:
            return replace(served, gallery=gallery, revision=gallery.revision)
        if changed:
            _sign_ahead(database, served, resampled_since(gallery, built_at))
        model = _updated(database, served, changed)
    except (ArtifactError, LimitError, MissingWeightsError) as error:
        if record is None:
            raise
        with database.read() as session:
            replaced = find_gallery(session, name).model_id != gallery.model_id
            everyone = sample_ids_of(session, changed_since(gallery, 0))
        if replaced:  # and its file deleted, while we opened it
            return catch_up(database, artifacts, available, name, None)
        problem = why_a_draft_answers(error, record, available)
        log.warning(problem.detail)
        served = Served(gallery, available, available, problem=problem)
        _sign_ahead(database, served, changed_since(gallery, 0))
        fpir = record.params.get("fpir", REFERENCE_FPIR)  # as strict as what it stands in for
        model = _updated(database, served, {id: everyone.get(id, []) for id in names}, fpir)
    return replace(served, gallery=gallery, model=model, revision=gallery.revision, names=names)


def with_samples(
    database: Database, vision: Vision, model: Model, sample_ids: Mapping[str, list[str]]
) -> Model:
    """The model with these people's samples in place of any that it had."""
    for people, views in _batches(database, vision, model.input, sample_ids):
        model = model.updated(people, views)
    return model


def _needs_new_draft(old: Served, gallery: GalleryRow) -> bool:
    if old.model_id != DRAFT_ID or old.model is None:
        return False
    return 2 * old.model.report.samples <= gallery.samples <= REDRAFT_UP_TO


def _updated(
    database: Database, served: Served, changed: dict[str, list[str]], fpir: float = REFERENCE_FPIR
) -> Model | None:
    model, vision, input = served.model, served.vision, served.gallery.input
    for people, views in _batches(database, vision, input, changed):
        if model:
            model = model.updated(people, views)
        elif any(people.values()):
            model = draft(people, input=input, vision=vision, fpir=fpir, views=views)
    return model


def _sign_ahead(database: Database, served: Served, which: ColumnElement[bool]) -> None:
    """So that what has to be embedded is embedded once, for all replicas and later starts."""
    if is_signed(served.gallery, served.vision):
        with database.read() as session:
            people = unsigned(session, served.vision, which)
        with suppress(DiskFullError):  # The model then embeds them for itself.
            sign(database, served.vision, people)


def _batches(
    database: Database, vision: Vision, input: InputKind, sample_ids: Mapping[str, list[str]]
) -> Iterator[tuple[dict[str, list[Sample]], dict[str, list[bytes]]]]:
    people = list(sample_ids.items())
    for start in range(0, len(people), PEOPLE_AT_ONCE):
        batch = dict(people[start : start + PEOPLE_AT_ONCE])
        loaded, _ = load_samples(database, vision, input, batch)
        views = load_views(database, vision, batch) if input == "photo" else {}
        yield {person: list(samples.values()) for person, samples in loaded.items()}, views

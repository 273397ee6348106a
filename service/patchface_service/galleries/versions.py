"""A gallery's models: listing, rollback, import and export."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface.models.report import MOST_LISTED
from patchface.vision import Vision
from patchface_service.errors import ConflictError, NotFoundError
from patchface_service.galleries.active import make_active
from patchface_service.galleries.catalogue import check_empty
from patchface_service.galleries.erasure.deletion import erase_imported_model, start_afresh
from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.loading import adopt, load_as_built
from patchface_service.galleries.reports import people_in, record_of, relabelled
from patchface_service.galleries.samples import doubtful_in
from patchface_service.schemas.training import ModelVersion, Report, Suspect
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.model_files import new_model_id
from patchface_service.storage.tables import (
    GalleryRow,
    ModelRow,
    SampleRow,
    SubjectRow,
    as_datetime,
)


def list_models(live: LiveGalleries, gallery_name: str) -> list[ModelVersion]:
    with live.reading(gallery_name) as (session, gallery):
        versions = [_describe(session, gallery, row) for row in _rows(live, session, gallery)]
    live.settle(gallery_name)
    return versions


def get_model(live: LiveGalleries, gallery_name: str, model_id: str) -> ModelVersion:
    with live.reading(gallery_name) as (session, gallery):
        return _describe(session, gallery, _find(live, session, gallery, model_id))


def activate_model(
    live: LiveGalleries,
    artifacts: Artifacts,
    vision: Vision,
    gallery_name: str,
    model_id: str,
    pin: bool,
) -> ModelVersion:
    with live.reading(gallery_name) as (session, gallery):
        row = _find(live, session, gallery, model_id)
    if loaded := row.id != gallery.model_id:
        # A model that cannot be loaded must not displace one that works.
        load_as_built(artifacts.path(row.id), vision)
    with live.changing(gallery_name) as (session, gallery):
        row = _find(live, session, gallery, model_id)
        make_active(gallery, row, pinned=pin or row.imported)
        gallery.choice += 1
        row.damaged &= not loaded
        version = _describe(session, gallery, row)
    live.settle(gallery_name)
    return version


def delete_model(live: LiveGalleries, gallery_name: str, model_id: str) -> None:
    with live.changing(gallery_name) as (session, gallery):
        row = _find(live, session, gallery, model_id)
        if row.imported:
            erase_imported_model(session, gallery, row)
        elif row.id == gallery.model_id:
            raise ConflictError("model_active", "The model is active. Activate another one first.")
        else:
            session.delete(row)


def model_file(live: LiveGalleries, artifacts: Artifacts, gallery_name: str, model_id: str) -> Path:
    with live.reading(gallery_name) as (session, gallery):
        row = _find(live, session, gallery, model_id)
    if row.holds_erased:
        raise ConflictError(
            "model_being_erased",
            "The model holds somebody who has been deleted. Wait for the one that replaces it.",
        )
    if (served := live.from_file(gallery_name)) and served.file:
        return served.file
    path = artifacts.path(row.id)
    if not path.exists():
        raise NotFoundError("model_unreadable", "The model's file is missing. Train again.")
    return path


def import_model(
    live: LiveGalleries, artifacts: Artifacts, vision: Vision, gallery_name: str, file: Path
) -> ModelVersion:
    """Serve an artifact from an empty gallery, or in place of the one imported before."""
    row, vector_length = _inspect(file, vision)
    with artifacts.adding(row.id, file), live.changing(gallery_name) as changed:
        session, gallery = changed
        if gallery.read_only:
            erase_imported_model(session, gallery, session.get_one(ModelRow, gallery.model_id))
        check_empty(gallery, "it cannot take an imported model")
        start_afresh(session, gallery)
        adopt(gallery, row, vector_length)
        row.gallery_id, row.revision = gallery.id, gallery.revision
        session.add(row)
        session.flush()
        return _describe(session, gallery, row)


def _inspect(file: Path, vision: Vision) -> tuple[ModelRow, int | None]:
    """The model is let go on return, since Windows cannot move a file that is mapped."""
    model, _ = load_as_built(file, vision)
    row = record_of(model, file)
    row.id = new_model_id()
    return row, model.vector_length


def _rows(live: LiveGalleries, session: Session, gallery: GalleryRow) -> list[ModelRow]:
    served = live.from_file(gallery.name)
    if served and served.model and (path := served.file):
        row = record_of(served.model, path)
        row.id, row.revision, row.created_at = served.model_id, 0, path.stat().st_mtime
        return [row]
    query = select(ModelRow).filter_by(gallery_id=gallery.id).order_by(ModelRow.created_at.desc())
    return list(session.scalars(query))


def _find(live: LiveGalleries, session: Session, gallery: GalleryRow, model_id: str) -> ModelRow:
    for row in _rows(live, session, gallery):
        if row.id == model_id:
            return row
    raise NotFoundError(
        "unknown_model", f"The gallery {gallery.name!r} has no such model. GET /models lists them."
    )


def _with_todays_suspects(session: Session, gallery: GalleryRow, report: Report) -> Report:
    """Every model serves today's samples: less those moved or erased, and with the doubtful."""
    filed = select(SampleRow.id, SubjectRow.name).join(SubjectRow)
    suspected = filed.where(SampleRow.id.in_([each.sample for each in report.suspects]))
    owners = {row.id: row.name for row in session.execute(suspected)}
    still = [each for each in report.suspects if owners.get(each.sample or "") == each.subject]
    doubted, listed = filed.where(doubtful_in(gallery.id)), {each.sample for each in still}
    more = [
        Suspect(subject=name, sample=id, looks_like=None)
        for id, name in session.execute(doubted.limit(MOST_LISTED))
        if name and id not in listed
    ]
    return report.model_copy(update={"suspects": still + more})


def _describe(session: Session, gallery: GalleryRow, row: ModelRow) -> ModelVersion:
    report = Report.model_validate(row.report)
    if not row.imported:
        listed = select(SubjectRow.id, SubjectRow.name).where(SubjectRow.id.in_(people_in(report)))
        report = relabelled(report, {id: name for id, name in session.execute(listed) if name})
        report = _with_todays_suspects(session, gallery, report)
    active = row.id == gallery.model_id
    return ModelVersion(
        id=row.id,
        method=row.method,
        params=row.params,
        asked_params=row.asked_params or {},
        input=row.input,
        active=active,
        pinned=active and gallery.pinned,
        imported=row.imported,
        revision=row.revision,
        detector=row.detector,
        embedding=row.embedding,
        size_bytes=row.size_bytes,
        created_at=as_datetime(row.created_at),
        report=report,
    )

"""A model's record. Its report holds people's ids, so renaming and erasure reach it for free."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from patchface.models.model import Model
from patchface_service.schemas.training import Confusion, Report, Suspect
from patchface_service.storage.tables import GalleryRow, ModelRow

OUTLAST_REWRITING = (
    *("method", "params", "input", "detector", "embedding"),
    *("changes", "had_weights", "embedding_at_hand", "outdated"),
)


def record_of(
    model: Model, file: Path, sample_ids: Mapping[str, Sequence[str]] | None = None
) -> ModelRow:
    """`sample_ids` lists, by name, what it was trained on. An imported model has none."""
    fields = model.report.model_dump(mode="json")
    for suspect in fields["suspects"]:
        suspect["sample"] = (
            sample_ids[suspect["subject"]][suspect["sample"]] if sample_ids else None
        )
    report = Report.model_validate(fields)
    if sample_ids:
        ids = dict(zip(model.subjects, model.origin["subject_ids"], strict=True))
        report = relabelled(report, ids)
    return ModelRow(
        method=model.method,
        params=model.params.model_dump(mode="json"),
        input=model.input,
        detector=model.detector,
        embedding=model.embedding,
        imported=sample_ids is None,
        size_bytes=file.stat().st_size,
        report=report.model_dump(mode="json"),
    )


def record_of_rewritten(old: ModelRow, gallery: GalleryRow, file: Path) -> ModelRow:
    """It has learned nothing anew, so its record is the old one's."""
    return ModelRow(
        **{name: getattr(old, name) for name in OUTLAST_REWRITING},
        size_bytes=file.stat().st_size,
        report=old.report | {"people": gallery.people, "samples": gallery.samples},
    )


def people_in(report: Report) -> set[str]:
    suspects = {
        name for each in report.suspects for name in (each.subject, each.looks_like) if name
    }
    return suspects.union(*(pair.subjects for pair in report.confused))


def relabelled(report: Report, labels: Mapping[str, str]) -> Report:
    """People who have no label are left out."""
    confused = [
        Confusion(subjects=[labels[each] for each in pair.subjects], samples=pair.samples)
        for pair in report.confused
        if all(each in labels for each in pair.subjects)
    ]
    suspects = [
        Suspect(
            subject=labels[each.subject],
            sample=each.sample,
            looks_like=each.looks_like and labels.get(each.looks_like),
        )
        for each in report.suspects
        if each.subject in labels
    ]
    return report.model_copy(update={"confused": confused, "suspects": suspects})

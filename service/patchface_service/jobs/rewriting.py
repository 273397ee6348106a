"""Erases people from a model without training it, where its shared parts owe them nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from patchface.models.model import Model
from patchface.vision import Vision
from patchface_service.galleries.catching_up import with_samples
from patchface_service.storage.database import Database
from patchface_service.storage.tables import GalleryRow

MOST_REBUILT = 2000  # people, who are held in memory


@dataclass(frozen=True)
class Changes:
    """The people who changed after some revision, by id, as they are at the gallery's."""

    gallery: GalleryRow
    names: Mapping[str, str | None]  # None for somebody who has gone
    sample_ids: Mapping[str, list[str]]


def origin_of(model: Model, everyone: Changes) -> dict[str, Any]:
    """What a newly trained model's file must say for it to be served and rewritten."""
    ids = {name: id for id, name in everyone.names.items() if name}
    origin = {
        "revision": everyone.gallery.revision,
        "subject_ids": [ids[name] for name in model.subjects],
    }
    if model.learned_from is None:
        return origin
    teachers = (ids[name] for name in model.learned_from)
    return origin | {"learned_from": {id: everyone.sample_ids[id] for id in teachers}}


def can_rewrite(model: Model, changes: Changes) -> bool:
    learned_from = model.origin.get("learned_from")
    if learned_from is None or sum(map(bool, changes.sample_ids.values())) > MOST_REBUILT:
        return False
    return all(set(learned_from.get(id, ())) <= set(now) for id, now in changes.sample_ids.items())


def rewritten(database: Database, vision: Vision, model: Model, changes: Changes) -> Model:
    """With today's people under today's names. `vision` is as the model was built."""
    ids = dict(zip(model.subjects, model.origin["subject_ids"], strict=True))
    # First they all leave, since one may have taken the name of another.
    model = model.updated({name: [] for name, id in ids.items() if id in changes.names})
    present = {name: id for id, name in changes.names.items() if name}
    wanted = {name: changes.sample_ids[id] for name, id in present.items()}
    model = with_samples(database, vision, model, wanted)
    ids |= present
    learned_from = model.origin["learned_from"]
    origin = {
        "revision": changes.gallery.revision,
        "subject_ids": [ids[name] for name in model.subjects],
        "learned_from": learned_from,
    }
    teachers = tuple(name for name in model.subjects if ids[name] in learned_from)
    return replace(model, origin=origin, learned_from=teachers)

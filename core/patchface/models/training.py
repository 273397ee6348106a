"""Builds a model, by any method, from people's samples."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from patchface.errors import InputError
from patchface.models.calibration import REFERENCE_FPIR, cosine_tail
from patchface.models.engine import Progress, Training
from patchface.models.methods import METHODS, default_method, parse_params
from patchface.models.model import Model
from patchface.models.people import Views, people_of
from patchface.models.report import build_report
from patchface.samples import InputKind, Sample, check_vector

if TYPE_CHECKING:
    from patchface.vision import Vision


def train(
    gallery: Mapping[str, Sequence[Sample]],
    method: str | None = None,
    params: Mapping[str, Any] | None = None,
    *,
    input: InputKind = "crop",
    vision: Vision | None = None,
    progress: Progress = lambda fraction: None,
    previous: Model | None = None,
    views: Views | None = None,
    scratch: Path | None = None,
) -> Model:
    """Fit `method` to each subject's samples.

    `vision` is what aligned the photos, and lends `ensemble` its embedding. `progress` hears
    fractions from 0 to 1, and may raise to cancel. The subjects' `views` spare embedding their
    photos, and so does an earlier model of the same gallery, as `previous`, which serves crops too.

    The methods on patches read a few people's samples at a time, from several threads. With a
    `scratch` folder they keep what they have built there, and not in memory.
    """
    method = method or default_method(input)
    settings = parse_params(method, params, input)
    first = next((samples for samples in gallery.values() if len(samples)), None)
    if first is None:
        raise InputError("nothing_enrolled", "There is nobody to train on. Enrol someone first.")
    vector_length = len(check_vector(first[0])) if input == "vector" else None
    people = people_of(gallery, input, vector_length, views)
    subjects = tuple(person.name for person in people)

    same_embedder = previous and vision and previous.embedding_id == vision.embedding_id
    earlier = previous.engine if previous and same_embedder else None
    training = Training(input, vision, progress, earlier, scratch)
    fitted = METHODS[method].engine.fit(people, settings, training)
    left_out, taught = fitted.left_out, fitted.learned_from
    tail = fitted.tail or cosine_tail(left_out.impostor, left_out.genuine, len(people))
    counts = np.array([len(samples) for samples in people])
    progress(1.0)
    return Model(
        method=method,
        params=settings,
        input=input,
        subjects=subjects,
        engine=fitted.engine,
        tail=tail,
        report=build_report(subjects, counts, fitted, tail, settings.fpir),
        detector=vision.detector_name if vision and input == "photo" else None,
        embedding=vision.embedding_name if vision and fitted.uses_embedding else None,
        embedding_id=vision.embedding_id if vision and fitted.uses_embedding else None,
        vector_length=vector_length,
        learned_from=None if taught is None else tuple(subjects[person] for person in taught),
    )


def draft(
    gallery: Mapping[str, Sequence[Sample]],
    *,
    input: InputKind,
    vision: Vision | None = None,
    fpir: float = REFERENCE_FPIR,
    views: Views | None = None,
) -> Model:
    """A model that learns next to nothing, to serve a gallery at once until it is trained."""
    if input == "vector":
        return train(gallery, "nn", {"fpir": fpir}, input=input)
    params = {"learn": False, "fpir": fpir}
    return train(gallery, "ensemble", params, input=input, vision=vision, views=views)

"""Builds a model, by any method, from people's samples."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from patchface.errors import InputError
from patchface.models.calibration import REFERENCE_FPIR, cosine_tail
from patchface.models.engine import Progress, Training
from patchface.models.methods import METHODS, default_method, parse_params
from patchface.models.model import Model
from patchface.models.report import build_report
from patchface.samples import InputKind, Sample, check_samples, check_vector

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
) -> Model:
    """Fit `method` to each subject's samples.

    `vision` is what aligned the photos, and lends `ensemble` its embedding. `progress` hears
    fractions from 0 to 1, and may raise to cancel. An earlier model of the same gallery, as
    `previous`, spares embedding its samples again.
    """
    method = method or default_method(input)
    settings = parse_params(method, params, input)
    subjects = tuple(subject for subject, samples in gallery.items() if len(samples))
    if not subjects:
        raise InputError("nothing_enrolled", "There is nobody to train on. Enrol someone first.")
    vector_length = len(check_vector(gallery[subjects[0]][0])) if input == "vector" else None
    people = [check_samples(gallery[subject], input, vector_length) for subject in subjects]

    same_embedder = previous and vision and previous.embedding_id == vision.embedding_id
    training = Training(
        input, vision, progress, previous.engine if previous and same_embedder else None
    )
    fitted = METHODS[method].engine.fit(people, settings, training)
    left_out = fitted.left_out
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
    )


def draft(
    gallery: Mapping[str, Sequence[Sample]],
    *,
    input: InputKind,
    vision: Vision | None = None,
    fpir: float = REFERENCE_FPIR,
) -> Model:
    """A model that learns next to nothing, to serve a gallery at once until it is trained."""
    if input == "vector":
        return train(gallery, "nn", {"fpir": fpir}, input=input)
    return train(gallery, "ensemble", {"learn": False, "fpir": fpir}, input=input, vision=vision)

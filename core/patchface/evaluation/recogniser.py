"""What the runner measures: anything that enrols a gallery and answers probes, and our methods."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from patchface.errors import InputError
from patchface.evaluation.items import Item
from patchface.evaluation.metrics import CMC_RANKS, Answer
from patchface.evaluation.protocols import Protocol, Trial
from patchface.models.engine import Sample
from patchface.models.model import Model
from patchface.models.training import train
from patchface.vision import FaceChoice, Vision

BATCH = 256


class Recogniser(typing.Protocol):
    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        """Forget the last gallery, and learn this one."""

    def answer(self, protocol: Protocol, probes: Sequence[Item]) -> list[Answer]:
        """One answer for each probe that is a readable image."""

    def describe(self) -> dict[str, Any]:
        """Fields of the `Result`, on the latest gallery: `method` at least."""


def central_box(boxes: Sequence[Sequence[float]], centre: Sequence[int]) -> int | None:
    """Of the (x, y, width, height) boxes that hold `centre`, the one nearest to it."""
    corners, sides = np.hsplit(np.array(boxes, float).reshape(-1, 4), 2)
    offsets = np.abs(corners + sides / 2 - centre)
    holding = np.flatnonzero((offsets <= sides / 2).all(axis=1))
    return int(holding[np.hypot(*offsets[holding].T).argmin()]) if len(holding) else None


@dataclass
class Reader:
    """Turns one data set's items into samples as the service would, each of them once."""

    vision: Vision
    skipped: dict[str, str] = field(default_factory=dict)
    _samples: dict[tuple[Item, bool], Sample | None] = field(default_factory=dict)

    def read(
        self, protocol: Protocol, items: Sequence[Item], *, enrolling: bool
    ) -> list[tuple[Item, Sample | None]]:
        """None for a probe that shows no face. Files that are refused are left out, and noted."""
        samples = []
        for item in items:
            try:
                samples.append((item, self._sample(protocol, item, enrolling)))
            except InputError as error:
                self.skipped[item.name] = error.detail
            except OSError as error:
                self.skipped[item.name] = f"Cannot be read: {error.strerror}."
        return samples

    def _sample(self, protocol: Protocol, item: Item, enrolling: bool) -> Sample | None:
        is_photo = protocol.input == "photo"
        if not is_photo and (item.edits or not isinstance(item.source, Path)):
            return item.values()
        key = item, enrolling and is_photo
        if key not in self._samples:
            read = self._enrolled_face if key[1] else self._probe_face
            self._samples[key] = read(protocol, item.file())
        return self._samples[key]

    def _enrolled_face(self, protocol: Protocol, data: bytes) -> Sample:
        choice: FaceChoice = "center" if protocol.centre else "largest"
        return self.vision.sample_of(self.vision.read_enrolment(data, "photo", choice), "photo")

    def _probe_face(self, protocol: Protocol, data: bytes) -> Sample | None:
        faces = self.vision.read_probe(data, typing.cast(Any, protocol.input))
        if not protocol.centre:
            return faces[0].sample if faces else None
        index = central_box([face.box for face in faces], protocol.centre)
        return None if index is None else faces[index].sample


@dataclass
class MethodRecogniser:
    """One of patchface's methods, through the same calls that the service makes."""

    method: str | None
    params: Mapping[str, Any]
    reader: Reader
    model: Model = field(init=False)
    _previous: Model | None = None

    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        gallery = [
            (name, [sample for _, sample in read if sample is not None])
            for name, items in trial.gallery.items()
            if (read := self.reader.read(protocol, items, enrolling=True))
        ]
        if not gallery and self.reader.skipped:
            file, reason = next(iter(self.reader.skipped.items()))
            raise InputError("nothing_enrolled", f"No image could be enrolled. {file}: {reason}")
        first = protocol.trained_on or len(gallery)
        self.model = self._previous = train(
            dict(gallery[:first]),
            self.method,
            {"seed": trial.seed, **self.params},
            input=protocol.input,
            vision=self.reader.vision,
            previous=self._previous,
        )
        if gallery[first:]:
            self.model = self.model.updated(dict(gallery[first:]))

    def answer(self, protocol: Protocol, probes: Sequence[Item]) -> list[Answer]:
        answers = []
        for start in range(0, len(probes), BATCH):
            read = self.reader.read(protocol, probes[start : start + BATCH], enrolling=False)
            faces = [(item, sample) for item, sample in read if sample is not None]
            results = self.model.identify([sample for _, sample in faces], top_k=CMC_RANKS)
            answers += [Answer(item.person) for item, sample in read if sample is None]
            answers += [
                Answer(
                    item.person,
                    [candidate.subject for candidate in result.candidates],
                    result.confidence,
                    result.subject is not None,
                    result.patches,
                    result.converged,
                )
                for (item, _), result in zip(faces, results, strict=True)
            ]
        return answers

    def describe(self) -> dict[str, Any]:
        return {
            "method": self.model.method,
            "params": dict(self.params),
            "detector": self.model.detector,
            "embedding": self.model.embedding,
            "details": self.model.report.details,
            "skipped": self.reader.skipped,
        }

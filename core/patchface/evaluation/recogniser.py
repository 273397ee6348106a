"""What the runner measures: anything that enrols a gallery and answers probes, and our methods."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from patchface.errors import InputError
from patchface.evaluation.items import Item
from patchface.evaluation.metrics import CMC_RANKS, Answer
from patchface.evaluation.protocols import SECOND_NAME, Protocol, Trial
from patchface.evaluation.reader import Reader
from patchface.evaluation.visits import answer_visit, frames_of
from patchface.models.model import Model
from patchface.models.training import train
from patchface.samples import Sample

BATCH = 256


class Recogniser(typing.Protocol):
    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        """Forget the last gallery, and learn this one."""

    def answer(self, protocol: Protocol, probes: Sequence[Item]) -> list[Answer]:
        """One answer for each probe that is a readable image."""

    def describe(self) -> dict[str, Any]:
        """Fields of the `Result`, on the latest gallery: `method` at least."""


@dataclass
class MethodRecogniser:
    """One of patchface's methods, through the same calls that the service makes."""

    method: str | None
    params: Mapping[str, Any]
    reader: Reader
    model: Model = field(init=False)
    _previous: Model | None = None

    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        gallery = list(self.reader.gallery(protocol, trial.gallery).items())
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
        if probes and frames_of(probes[0]):
            return [answer_visit(self.model, self.reader.vision, item) for item in probes]
        answers = []
        for start in range(0, len(probes), BATCH):
            read = self.reader.probes(protocol, probes[start : start + BATCH])
            faces = [(item, sample) for item, sample in read if sample is not None]
            answers += [Answer(item.person) for item, sample in read if sample is None]
            if protocol.claims:
                answers += [self._verified(item, sample) for item, sample in faces]
                continue
            results = self.model.identify([sample for _, sample in faces], top_k=CMC_RANKS)
            answers += [
                Answer(
                    item.person,
                    [
                        candidate.subject.removesuffix(SECOND_NAME)
                        for candidate in result.candidates
                    ],
                    result.confidence,
                    result.subject is not None,
                    result.patches,
                    result.converged,
                )
                for (item, _), result in zip(faces, results, strict=True)
            ]
        return answers

    def _verified(self, item: Item, face: Sample) -> Answer:
        people = self.model.subjects
        anybody = people[item.chance(self.model.params.seed).integers(len(people))]
        claimed = item.person if item.person in people else anybody
        result = self.model.verify(face, claimed)
        return Answer(item.person, [claimed], result.confidence, result.verified)

    def describe(self) -> dict[str, Any]:
        return {
            "method": self.model.method,
            "params": dict(self.params),
            "detector": self.model.detector,
            "embedding": self.model.embedding,
            "details": self.model.report.details,
            "skipped": self.reader.skipped,
        }

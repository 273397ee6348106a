"""The peer to beat: the embedding alone, on our own aligned faces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from patchface.ensemble.framing import WHOLE, Framing
from patchface.errors import MissingWeightsError
from patchface.evaluation.items import Item
from patchface.evaluation.metrics import CMC_RANKS, Answer
from patchface.evaluation.protocols import Protocol, Trial
from patchface.evaluation.reader import Reader
from patchface.lre.patches import unit
from patchface.samples import Sample
from patchface.vision.weights import HOW_TO_GET

PLAIN = "plain-sface"
PUBLISHED_THRESHOLD = 0.363  # OpenCV's, for SFace


@dataclass
class PlainEmbedding:
    """Ranks people by the cosine to their mean embedding."""

    reader: Reader
    _names: list[str] = field(init=False)
    _framing: Framing = field(init=False)
    _means: np.ndarray = field(init=False)

    def enrol(self, protocol: Protocol, trial: Trial) -> None:
        gallery = self.reader.gallery(protocol, trial.gallery)
        found = Framing.found(list(gallery.values()), protocol.input, self.reader.vision)
        self._framing = found or Framing(WHOLE)
        self._names = list(gallery)
        self._means = unit(np.stack([self._embed(faces).sum(axis=0) for faces in gallery.values()]))

    def answer(self, protocol: Protocol, probes: Sequence[Item]) -> list[Answer]:
        read = self.reader.probes(protocol, probes)
        return [self._answer(item.person, face) for item, face in read]

    def describe(self) -> dict[str, Any]:
        embedding = self.reader.vision.embedding_name
        return {"method": PLAIN, "embedding": embedding, "skipped": self.reader.skipped}

    def _answer(self, person: str, face: Sample | None) -> Answer:
        if face is None:
            return Answer(person)
        cosines = self._means @ self._embed([face])[0]
        ranking = [self._names[index] for index in np.argsort(-cosines)[:CMC_RANKS]]
        best = float(cosines.max())
        return Answer(person, ranking, best, best >= PUBLISHED_THRESHOLD)

    def _embed(self, faces: Sequence[Sample]) -> np.ndarray:
        if (embedder := self.reader.vision.embedder) is None:
            raise MissingWeightsError("weights_missing", f"{PLAIN} needs the weights. {HOW_TO_GET}")
        return embedder.embed(self._framing.on_template(faces))

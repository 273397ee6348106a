"""The protocols' galleries and probes, and models of them, made once and off the clock."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy import open_peer
from benchmarks.harness import Bench, timed
from benchmarks.peers.embedding import EmbeddingPeer
from benchmarks.peers.transcription import Transcription
from patchface.evaluation import PROTOCOLS, Protocol
from patchface.evaluation.datasets import People
from patchface.evaluation.items import Item
from patchface.evaluation.protocols import Trial
from patchface.models.artifact import load_model, save_model
from patchface.models.model import Model
from patchface.models.training import train
from patchface.vision import open_vision


@dataclass(frozen=True, eq=False)
class Gallery:
    """The first seed of a protocol."""

    bench: Bench
    protocol: Protocol
    others: People = field(default_factory=dict)  # who are enrolled too

    @cached_property
    def trial(self) -> Trial:
        trial = next(self.protocol.trials(self.bench.evaluator.load(self.protocol)[0], seed=0))
        return replace(trial, gallery=trial.gallery | self.others)

    @cached_property
    def samples(self) -> dict[str, list[np.ndarray]]:
        reader = self.bench.evaluator.load(self.protocol)[1]
        return reader.gallery(self.protocol, self.trial.gallery)

    def probes(self, count: int | None = None) -> list[Item]:
        """In random order. Only photos of one face, so that every contender has the same work."""
        items = [item for probes in self.trial.probes.values() for item in probes.known]
        items.sort(key=lambda item: item.chance().random())
        if self.protocol.input == "photo":
            read = self.bench.evaluator.vision.read_probe
            items = (item for item in items if len(read(item.file(), "photo")) == 1)
        return list(islice(items, self.bench.size(count, 4)))

    def peer(self, name: str) -> EmbeddingPeer:
        peer = open_peer(self.bench, name, self.protocol)
        peer.enrol(self.protocol, self.trial)
        return peer

    def artifact(self, method: str) -> Path:
        path = self.bench.scratch / f"{self.protocol.name}-{method}.joblib"
        if not path.exists():
            vision = self.bench.evaluator.vision
            save_model(train(self.samples, method, input=self.protocol.input, vision=vision), path)
        return path

    def model(self, method: str) -> Model:
        """As the service loads it, with no cache behind its embedding."""
        return load_model(self.artifact(method), open_vision(self.bench.weights))


@cache
def gallery_of(bench: Bench, name: str) -> Gallery:
    return Gallery(bench, replace(PROTOCOLS[name], people=bench.size(None, 3)))


@cache
def trained_transcription(bench: Bench) -> tuple[Transcription, float]:
    """On `yaleb-30`, with the seconds that it took."""
    samples = gallery_of(bench, "yaleb-30").samples
    return timed(lambda: Transcription(samples, patches=bench.size(500, 10)))


def first_choice(model: Model, sample: np.ndarray) -> str:
    return model.identify([sample])[0].candidates[0].subject


def opencv_decode(data: bytes) -> np.ndarray:
    """How the peers read a file: grey, or RGB."""
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_ANYCOLOR)
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def truth(items: list[Item]) -> list[str]:
    return [item.person for item in items]

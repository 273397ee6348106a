"""Galleries of any size: a hundred real people, who are the probes, among generated identities.

Embedding 200,000 faces would take longer than the whole benchmark, so the generated ones get a
cheap stand-in while they are trained on. The model is then loaded with the real network, and every
probe and enrolment that is timed goes the whole way.
"""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np

from benchmarks.harness import Bench, memory_mb, timed
from benchmarks.speed.galleries import Gallery, gallery_of
from patchface.evaluation.cache import EmbeddingCache, caching
from patchface.models.artifact import load_model, save_model
from patchface.models.training import train
from patchface.vision import Vision, open_vision

T = TypeVar("T")
PHOTOS_EACH = 2
# A colour that no face has, in so many top rows that no cover, mirror or blur changes the first.
MARK, MARKED_ROWS = (1, 254, 1), 13


@dataclass(frozen=True)
class Crowd:
    people: int
    artifact: Path
    training_seconds: float
    training_peak_mb: float
    erasing_seconds: float  # for the last person whom nothing was learned from; else NaN


@dataclass(frozen=True)
class Generated(Sequence):
    """A person whose photos are made when they are read, as a database would decode them."""

    parents: np.ndarray
    number: int

    def __len__(self) -> int:
        return PHOTOS_EACH

    def __getitem__(self, index: Any) -> Any:
        return generated_person(self.parents, self.number)[index]

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(generated_person(self.parents, self.number))


def sizes(bench: Bench) -> tuple[int, int, int]:
    return bench.size((100, 10_000, 100_000), (2, 4, 8))


def real_people(bench: Bench) -> tuple[Gallery, list[str]]:
    lfw = gallery_of(bench, "lfw-5")
    return lfw, list(islice(lfw.samples, sizes(bench)[0]))


@cache
def crowd_of(bench: Bench, people: int) -> Crowd:
    lfw, names = real_people(bench)
    reader = bench.evaluator.load(lfw.protocol)[1]
    strangers = lfw.trial.probes["all"].strangers[: bench.size(600, 6)]
    read = reader.probes(lfw.protocol, strangers)
    parents = np.array([face for _, face in read if face is not None])
    real = {name: lfw.samples[name][:PHOTOS_EACH] for name in names}
    # Fills the cache of real embeddings, so that no size's training time includes them.
    bench.evaluator.vision.embedder.embed(np.concatenate(list(real.values())))
    return in_new_process(_train_crowd, replace(bench), real, parents, people)


def in_new_process(work: Callable[..., T], *arguments: Any) -> T:
    """So that the memory measured is this work's alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def generated_person(parents: np.ndarray, number: int) -> list[np.ndarray]:
    """A blend of two strangers with its own skin, a little shifted and lit anew for each photo."""
    rng = np.random.default_rng(number)
    first, second = parents[rng.choice(len(parents), 2, replace=False)]
    skin = cv2.resize(rng.normal(0, 12, (14, 14, 3)).astype(np.float32), first.shape[1::-1])
    face = (first.astype(np.float32) + second) / 2 + skin
    photos = []
    for _ in range(PHOTOS_EACH):
        shifted = np.roll(face, rng.integers(-2, 3, size=2), axis=(0, 1))
        photos.append(np.clip(shifted * rng.uniform(0.7, 1.2), 0, 255).astype(np.uint8))
        photos[-1][:MARKED_ROWS] = MARK
    return photos


def stand_in_vision(real: Vision) -> Vision:
    """Gives a generated face a random projection of its coarse detail, and a real one its own."""
    projection = np.random.default_rng(0).normal(size=(14 * 14 * 3, 128)).astype(np.float32)

    def embed_one(face: np.ndarray) -> np.ndarray:
        if not (face[0] == MARK).all():
            return real.embedder.embed(face[None])[0]
        coarse = cv2.resize(face, (14, 14), interpolation=cv2.INTER_AREA).astype(np.float32)
        embedding = (coarse - cv2.blur(coarse, (3, 3))).ravel() @ projection
        return embedding / np.linalg.norm(embedding)

    def network(faces: np.ndarray) -> np.ndarray:
        return np.stack([embed_one(face) for face in faces])

    return replace(real, embedder=replace(real.embedder, network=lambda: network))


def _train_crowd(bench: Bench, real: dict, parents: np.ndarray, people: int) -> Crowd:
    generated = {f"generated-{n}": Generated(parents, n) for n in range(people - len(real))}
    (networks := open_vision(bench.weights)).warm()
    vision = stand_in_vision(caching(networks, EmbeddingCache(bench.cache)))
    artifact = bench.scratch / f"crowd-{people}.joblib"

    def build() -> None:
        model = train(real | generated, input="photo", vision=vision, scratch=bench.scratch)
        save_model(model, artifact)

    seconds, peak = timed(build)[1], memory_mb("VmHWM")
    return Crowd(people, artifact, seconds, peak, _erasing_seconds(artifact, networks))


def _erasing_seconds(artifact: Path, vision: Vision) -> float:
    model, seconds = timed(lambda: load_model(artifact, vision))
    others = set(model.subjects) - set(model.learned_from)
    if not others:
        return np.nan
    without = artifact.with_suffix(".erased")
    seconds += timed(lambda: save_model(model.updated({max(others): []}), without))[1]
    without.unlink()
    return seconds

"""Every method behind scikit-learn's `fit` and `predict`."""

import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from patchface.errors import InputError
from patchface.estimator.conventions import Estimator, not_fitted
from patchface.estimator.labels import checked_labels, class_order, labels_of, name_of
from patchface.estimator.networks import Location, find_vision
from patchface.estimator.sources import Source, file_of, is_vector, listed, read_faces, read_samples
from patchface.models.artifact import load_model, save_model
from patchface.models.methods import METHODS, default_method, parse_params
from patchface.models.model import Model
from patchface.models.results import Identification
from patchface.models.training import train
from patchface.samples import InputKind, Sample
from patchface.vision import Box, Vision
from patchface.vision.guessing import guess_input

RULED_OUT = -1e6  # the log odds of a person who was not scored


@dataclass(frozen=True)
class IdentifiedFace(Identification):
    box: Box
    transform: np.ndarray  # (2, 3): fractions of the aligned face -> pixels of the upright image


@dataclass(eq=False)
class FaceIdentifier(Estimator):
    """Learns people from faces, and names them in others.

    A face is an image's path or bytes, a Pillow image, an array of pixels, or a row of features.
    `input` says whether they are photos, crops or vectors, and by default `fit` tells from them.
    `weights` is the folder that holds YuNet and SFace, and `embedding` an ONNX file to use in
    SFace's place. By default, both are those that the command line would use.
    """

    method: str | None = None
    params: Mapping[str, Any] | None = None
    input: InputKind | None = None
    weights: Location = None
    embedding: Location = None

    def fit(self, X: Iterable[Source], y: ArrayLike) -> Self:
        sources = listed(X)
        labels = checked_labels(y, len(sources))
        input, vision = self._input_and_vision(sources)
        gallery: dict[Any, list[Sample]] = {}
        for label, sample in zip(labels, read_samples(sources, input, vision), strict=True):
            gallery.setdefault(label, []).append(sample)
        classes = sorted(gallery, key=lambda label: (isinstance(label, str), label))
        named = {str(label): gallery[label] for label in classes}
        if len(named) < len(classes):
            raise InputError("wrong_labels", "A label is given both as a number and as text.")
        model = train(named, self.method, self.params, input=input, vision=vision)
        return self._holding(replace(model, origin={"classes": classes}), vision)

    def updated(self, changes: Mapping[Any, Iterable[Source]]) -> Self:
        """A copy in which each label has these faces, and no others. No faces removes it."""
        named = {name_of(label, self._model): self._read(faces) for label, faces in changes.items()}
        return deepcopy(self)._holding(self._model.updated(named), self._vision)

    @property
    def classes_(self) -> np.ndarray:
        labels = labels_of(self._model)
        return labels[class_order(labels)]

    @property
    def n_features_in_(self) -> int:
        if self._model.vector_length is None:
            raise AttributeError("Only a model of vectors has n_features_in_.")
        return self._model.vector_length

    def predict(self, X: Iterable[Source]) -> np.ndarray:
        """The likeliest label of each face. Unlike `identify`, this names strangers too."""
        return self.classes_[self._scores(X)[0].argmax(axis=1)]

    def predict_proba(self, X: Iterable[Source]) -> np.ndarray:
        """(faces, classes): how likely each person is, given that the face is one of them."""
        return softmax(self._scores(X)[1], axis=1)

    def decision_function(self, X: Iterable[Source]) -> np.ndarray:
        """(faces, classes) scores, or of two classes the (faces,) log odds of the second."""
        ranking, log_odds = self._scores(X)
        return log_odds[:, 1] - log_odds[:, 0] if ranking.shape[1] == 2 else ranking

    def score(self, X: Iterable[Source], y: ArrayLike) -> float:
        predicted = self.predict(X).tolist()
        pairs = zip(predicted, checked_labels(y, len(predicted)), strict=True)
        return float(np.mean([label == truth for label, truth in pairs]))

    def identify(
        self, X: Iterable[Source], *, top_k: int = 5, threshold: float | None = None
    ) -> list[Identification]:
        """Candidates, confidence and patch weights. A stranger's `subject` is None."""
        return self._model.identify(self._read(X), top_k=top_k, threshold=threshold)

    def identify_faces(
        self, image: Source, *, top_k: int = 5, threshold: float | None = None
    ) -> list[IdentifiedFace]:
        """Every face of one photo, largest first. A photo may show none."""
        model = self._model
        faces = read_faces(image, model.input, self._vision)
        found = model.identify([face.sample for face in faces], top_k=top_k, threshold=threshold)
        return [
            IdentifiedFace(**vars(answer), box=face.box, transform=face.transform)
            for face, answer in zip(faces, found, strict=True)
        ]

    def save(self, path: str | Path) -> None:
        save_model(self._model, path)

    @classmethod
    def load(
        cls, path: str | Path, *, weights: Location = None, embedding: Location = None
    ) -> Self:
        vision = find_vision(weights, embedding)
        model = load_model(path, vision)
        self = cls(model.method, model.params.model_dump(), model.input, weights, embedding)
        return self._holding(model, vision)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The model and the networks never change, so a copy shares them."""
        copy = type(self)(**deepcopy(self.get_params(deep=False), memo))
        return copy._holding(self.model_, self._vision) if hasattr(self, "model_") else copy

    def __getstate__(self) -> dict[str, Any]:
        """Networks cannot be pickled, so the engine that holds them goes as its arrays."""
        state = {name: value for name, value in vars(self).items() if name != "_vision"}
        if model := state.get("model_"):
            state["model_"] = vars(model) | {"engine": model.engine.arrays()}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if parts := state.get("model_"):
            vision = find_vision(self.weights, self.embedding)
            as_built = vision.as_built(None, parts["embedding_id"])
            engine = METHODS[parts["method"]].engine.restore(
                parts["engine"], parts["params"], as_built
            )
            self._holding(Model(**parts | {"engine": engine}), vision)

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise not_fitted()
        return self.model_

    def _holding(self, model: Model, vision: Vision) -> Self:
        self._vision: Vision = vision.as_built(model.detector, model.embedding_id)
        self.model_: Model = model
        return self

    def _input_and_vision(self, sources: list[Source]) -> tuple[InputKind, Vision]:
        if self.input not in (None, *get_args(InputKind)):
            raise InputError("wrong_input", f"input is photo, crop or vector, not {self.input!r}.")
        input = self.input or ("vector" if all(map(is_vector, sources[:1])) else None)
        method = self.method or default_method(input or "photo")
        parse_params(method, self.params, input or "photo")  # A typo should not wait for images.
        needs_weights = input in (None, "photo") or method == "ensemble"
        vision = find_vision(self.weights, self.embedding, download=needs_weights)
        input = input or guess_input(sources, file_of, vision)
        if vision.notice and input == "photo":
            warnings.warn(vision.notice, stacklevel=3)
        return input, vision

    def _read(self, sources: Iterable[Source]) -> list[Sample]:
        model = self._model
        return read_samples(listed(sources), model.input, self._vision, model.vector_length)

    def _scores(self, X: Iterable[Source]) -> tuple[np.ndarray, np.ndarray]:
        """The method's own scores, and calibrated log odds. Their columns follow `classes_`."""
        model, samples = self._model, self._read(X)
        order = class_order(labels_of(model))
        if not samples:
            return np.empty((0, len(order))), np.empty((0, len(order)))
        scores = model.score(samples)
        ranking, match = scores.ranking[:, order], scores.match[:, order].astype(float)
        # Some methods rank by another score than they accept on. The odds follow the ranking.
        places = np.argsort(-ranking, axis=1, kind="stable").argsort(axis=1)
        match = np.take_along_axis(-np.sort(-match, axis=1), places, axis=1)
        return ranking, np.maximum(match / model.tail.scale, RULED_OUT)

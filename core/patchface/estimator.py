"""Every method behind scikit-learn's `fit` and `predict`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from patchface.errors import InputError
from patchface.models.artifact import load_model, save_model
from patchface.models.model import Model
from patchface.models.results import Identification
from patchface.models.training import train
from patchface.samples import InputKind, Sample
from patchface.vision import Vision, open_vision

Source = ArrayLike | Path | bytes


@dataclass(eq=False)
class FaceIdentifier:
    """Learns people from faces, and names them in others.

    A face is an image's path or bytes. With `input="crop"` it may also be an array of pixels, and
    with `input="vector"` it is a row of features. Of a photo, the largest face is used.
    `weights` is the folder that holds YuNet and SFace; without it, patches work alone.
    `embedding` is an ONNX file to use in SFace's place.
    """

    method: str | None = None
    params: Mapping[str, Any] | None = None
    input: InputKind = "crop"
    weights: str | Path | None = None
    embedding: str | Path | None = None

    def fit(self, X: Iterable[Source], y: ArrayLike) -> Self:
        self.__dict__.pop("_vision", None)
        samples, labels = [self._sample(source) for source in X], np.asarray(y)
        if labels.shape != (len(samples),):
            raise InputError(
                "wrong_labels",
                f"There are {len(samples)} faces, and labels of shape {labels.shape}.",
            )
        self.classes_, people = np.unique(labels, return_inverse=True)
        gallery: dict[str, list[Sample]] = {str(label): [] for label in self.classes_}
        for sample, person in zip(samples, people, strict=True):
            gallery[str(self.classes_[person])].append(sample)
        model = train(gallery, self.method, self.params, input=self.input, vision=self._vision)
        self.model_ = replace(model, origin={"classes": self.classes_.tolist()})
        return self

    def predict(self, X: Iterable[Source]) -> np.ndarray:
        """The likeliest label of each face. Unlike `identify`, this names strangers too."""
        best = self.decision_function(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Iterable[Source]) -> np.ndarray:
        """(faces, classes) scores."""
        return self._model.score([self._sample(source) for source in X]).ranking

    def score(self, X: Iterable[Source], y: ArrayLike) -> float:
        return float(np.mean(self.predict(X) == np.asarray(y)))

    def identify(
        self, X: Iterable[Source], *, top_k: int = 5, threshold: float | None = None
    ) -> list[Identification]:
        """Candidates, confidence and patch weights. A stranger's `subject` is None."""
        samples = [self._sample(source) for source in X]
        return self._model.identify(samples, top_k=top_k, threshold=threshold)

    def save(self, path: str | Path) -> None:
        save_model(self._model, path)

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        weights: str | Path | None = None,
        embedding: str | Path | None = None,
    ) -> Self:
        self = cls(weights=weights, embedding=embedding)
        self.model_ = model = load_model(path, self._vision)
        self.method, self.params, self.input = model.method, model.params.model_dump(), model.input
        self.classes_ = np.array(model.origin.get("classes", model.subjects))
        self._vision = self._vision.as_built(model.detector, model.embedding_id)
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        vars(self).update(replace(self, **settings).get_params())
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    @cached_property
    def _vision(self) -> Vision:
        return open_vision(self.weights or None, self.embedding)

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise InputError("not_fitted", "Call fit or load first.")
        return self.model_

    def _sample(self, source: Source) -> Sample:
        if self.input == "vector":
            return np.asarray(source)
        if not isinstance(source, str | Path | bytes):
            if self.input == "photo":
                raise InputError("invalid_image", "Give a photo as its path or its file's bytes.")
            return np.asarray(source)
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
        faces = self._vision.read_probe(data, self.input)
        if not faces:
            name = "a photo" if isinstance(source, bytes) else source
            raise InputError("no_face", f"No face was found in {name}.")
        return faces[0].sample

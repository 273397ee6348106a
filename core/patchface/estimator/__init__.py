"""The library's front door: every method behind scikit-learn's `fit` and `predict`."""

from patchface.estimator.identifier import FaceIdentifier, IdentifiedFace

__all__ = ["FaceIdentifier", "IdentifiedFace"]

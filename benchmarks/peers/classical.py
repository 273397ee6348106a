"""OpenCV's LBPH and Fisherfaces, with their default settings, on crops of one size."""

from collections.abc import Callable, Mapping, Sequence

import cv2
import numpy as np

from patchface.vision.colour import as_grey

# Fisherfaces takes minutes to train on whole Yale B crops, so its users shrink them.
FISHER_SHRINK = 1 / 3

Gallery = Mapping[str, Sequence[np.ndarray]]
Identify = Callable[[np.ndarray], str]


def lbph(gallery: Gallery) -> Identify:
    return _trained(cv2.face.LBPHFaceRecognizer.create(), gallery, as_grey)


def fisherfaces(gallery: Gallery) -> Identify:
    def shrunk(image: np.ndarray) -> np.ndarray:
        return cv2.resize(
            as_grey(image), None, fx=FISHER_SHRINK, fy=FISHER_SHRINK, interpolation=cv2.INTER_AREA
        )

    return _trained(cv2.face.FisherFaceRecognizer.create(), gallery, shrunk)


def _trained(
    model: cv2.face.FaceRecognizer, gallery: Gallery, prepare: Callable[[np.ndarray], np.ndarray]
) -> Identify:
    names = list(gallery)
    labels = np.repeat(np.arange(len(names)), [len(gallery[name]) for name in names])
    model.train([prepare(image) for name in names for image in gallery[name]], labels.astype("i4"))
    return lambda image: names[model.predict(prepare(image))[0]]

"""Generated feature vectors: each class lies near a subspace of its own."""

import numpy as np


def generated_vectors(classes=6, each=8, length=40, draw=0):
    """{"class-0": (each, length), ...}. Pass another `draw` for probes of the same classes."""
    gallery = {}
    for index in range(classes):
        basis = np.random.default_rng([0, index]).normal(size=(3, length))
        chance = np.random.default_rng([1, index, draw])
        mixes = chance.normal([1, 0, 0], [0.1, 0.3, 0.3], (each, 3))
        gallery[f"class-{index}"] = mixes @ basis + chance.normal(0, 0.1, (each, length))
    return gallery


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=-1, keepdims=True)).astype(np.float32)


def stacked(gallery):
    """Every sample, and its name."""
    pairs = [(sample, name) for name, samples in gallery.items() for sample in samples]
    return [sample for sample, _ in pairs], [name for _, name in pairs]


def first_choices(model, probes):
    return [answer.candidates[0].subject for answer in model.identify(probes)]

"""MCT on `ar-visits`: its own ADMM, against the same algorithm with every solve on cvxpy."""

from functools import partial
from importlib import import_module

import numpy as np

from benchmarks.harness import Bench, Measure, Row, one_core, timed, turn_about
from benchmarks.speed.galleries import first_choice, gallery_of, truth
from patchface.models.training import train

SCORE_TOLERANCE = 0.01


def mct_against_cvxpy(bench: Bench) -> list[Row]:
    """One probe a call. cvxpy takes many seconds for each, so it gets only the first."""
    ar = gallery_of(bench, "ar-visits")
    model, probes = ar.model("mct"), ar.probes(200)
    reference = train(ar.samples, "mct", {"solver": "cvxpy"})
    images = [item.values() for item in probes]
    import_module("cvxpy")  # off the clock
    with one_core():
        ours = turn_about({"mct": partial(first_choice, model)}, images, truth(probes))["mct"]
        expected, seconds = timed(lambda: reference.score(images[:1]))
    found = model.score(images[:1])
    np.testing.assert_allclose(found.ranking, expected.ranking, atol=SCORE_TOLERANCE)
    theirs = Measure("mct on cvxpy, one probe", 1000 * seconds)
    return [Row("Identify an ar-visits probe, one core", ours, theirs)]

"""Measures any method on the benchmark protocols, or on a user's own people or features."""

from patchface.evaluation.catalogue import PROTOCOLS
from patchface.evaluation.protocols import Protocol, own_protocol
from patchface.evaluation.results import Result
from patchface.evaluation.runner import Evaluator
from patchface.evaluation.tables import results_table

__all__ = ["PROTOCOLS", "Evaluator", "Protocol", "Result", "own_protocol", "results_table"]

"""What every speed case uses: its inputs, timing turn about, and the rows that it reports."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from patchface.evaluation import Evaluator
from patchface.vision.networks import one_thread_an_image

T = TypeVar("T")
TURN = 10  # Inputs a turn: long enough for warm caches, short enough to share any drift.


@dataclass(frozen=True, eq=False)
class Bench:
    data: Path
    weights: Path
    cache: Path  # embeddings that are set-up, and never timed, are kept here between runs
    scratch: Path
    tiny: bool = False  # a smoke test, whose figures mean nothing
    earlier: Path | None = None  # a checkout to compare with
    people: int = 10_000  # in the largest gallery

    def size(self, full: T, tiny: T) -> T:
        return tiny if self.tiny else full

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.data, weights=self.weights, cache=self.cache)


@dataclass(frozen=True)
class Measure:
    name: str
    value: float
    accuracy: float | None = None  # rank-1 in percent, on the timed probes

    def text(self, unit: str) -> str:
        accuracy = "" if self.accuracy is None else f" ({self.accuracy:.1f}%)"
        return f"{self.name}: {float(f'{self.value:.3g}'):,g} {unit}{accuracy}"


@dataclass(frozen=True)
class Row:
    """Lower values are better. With `at_most` the ratio is ours to theirs, else theirs to ours."""

    work: str
    ours: Measure
    against: Measure
    unit: str = "ms"
    at_least: float | None = None
    at_most: float | None = None
    ratio: float = field(init=False)
    met: bool | None = field(init=False)

    def __post_init__(self) -> None:
        cost = self.ours.value / self.against.value
        met = cost <= self.at_most if self.at_most else self.at_least and cost * self.at_least <= 1
        object.__setattr__(self, "ratio", cost if self.at_most else 1 / cost)
        object.__setattr__(self, "met", None if met is None else bool(met))

    def cells(self) -> list[str]:
        target = f"≤ {self.at_most:g}" if self.at_most else self.at_least and f"≥ {self.at_least:g}"
        return [
            self.work,
            self.ours.text(self.unit),
            self.against.text(self.unit),
            f"{self.ratio:.2f}x " + ("as much" if self.at_most else "as fast"),
            f"{target}: {'met' if self.met else 'missed'}" if target else "",
        ]


def limited(work: str, ours: Measure, limit: float, unit: str) -> Row:
    return Row(work, ours, Measure("limit", limit), unit, at_most=1)


def turn_about(
    contenders: Mapping[str, Callable[[T], Any]], inputs: Sequence[T], truth: Sequence[Any] = ()
) -> dict[str, Measure]:
    """Each contender's mean milliseconds an input. Given `truth`, their answers are marked.

    An input's truth is a name, or a set of all that should be found in it. A contender may return
    a function in place of its answer, which is called off the clock.
    """
    seconds = dict.fromkeys(contenders, 0.0)
    answers: dict[str, list[Any]] = {name: [] for name in contenders}
    for run in contenders.values():
        run(inputs[-1])
    for start in range(0, len(inputs), TURN):
        for name, run in contenders.items():
            began = time.perf_counter()
            answers[name] += [run(one) for one in inputs[start : start + TURN]]
            seconds[name] += time.perf_counter() - began
    return {
        name: Measure(name, 1000 * seconds[name] / len(inputs), _accuracy(answers[name], truth))
        for name in contenders
    }


def _accuracy(answers: list[Any], truth: Sequence[Any]) -> float | None:
    given = [answer() if callable(answer) else answer for answer in answers]
    if not truth:
        return None
    right = [
        one in (answer if isinstance(true, set) else [answer])
        for answer, true in zip(given, truth, strict=True)
        for one in (true if isinstance(true, set) else [true])
    ]
    return 100 * float(np.mean(right))


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


@contextmanager
def pinned(cores: set[int]) -> Iterator[None]:
    """This thread, and the threads and servers that it starts meanwhile, share these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@contextmanager
def one_core() -> Iterator[None]:
    one_thread_an_image()
    with pinned({min(os.sched_getaffinity(0))}), threadpool_limits(1):
        yield


def memory_mb(field: str, pid: int | str = "self") -> float:
    """From Linux's accounts: VmHWM is the peak, and RssAnon what no file backs."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6

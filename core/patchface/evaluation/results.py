"""What an evaluation returns, and writes as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from pydantic import BaseModel


class Figure(BaseModel):
    """A percentage over the runs: one run for each seed, or for each gallery drawn."""

    mean: float
    spread: float | None  # the sample standard deviation; None for a single run
    runs: list[float]

    @classmethod
    def of(cls, runs: Sequence[float]) -> Self:
        spread = float(np.std(runs, ddof=1)) if len(runs) > 1 else None
        return cls(mean=float(np.mean(runs)), spread=spread, runs=list(runs))

    def __str__(self) -> str:
        return f"{self.mean:.2f}" + ("" if self.spread is None else f" ± {self.spread:.2f}")


def summarise(runs: Sequence[Mapping[str, float]]) -> dict[str, Figure]:
    names = dict.fromkeys(name for run in runs for name in run)
    return {name: Figure.of([run[name] for run in runs if name in run]) for name in names}


class SetResult(BaseModel):
    probes: int
    strangers: int
    full: dict[str, Figure]
    held_out: dict[str, Figure]  # on the people and strangers whom no setting was chosen on
    cmc: list[float]
    fnir_by_fpir: list[tuple[float, float]]


class Result(BaseModel):
    protocol: str
    method: str
    params: dict[str, Any] = {}
    validation: bool
    seeds: list[int]
    people: int
    enrolled: int
    detector: str | None = None
    embedding: str | None = None
    sets: dict[str, SetResult]
    skipped: dict[str, str] = {}
    # Of the last run's model: its report's details, and (x, y, width, height, alpha) by patch.
    details: dict[str, Any] = {}
    patches: list[list[float]] = []

    @property
    def label(self) -> str:
        settings = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return f"{self.method} ({settings})" if settings else self.method

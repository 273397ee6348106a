"""Spreads training over the cores. NumPy lets go of the GIL, so threads are enough."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from patchface.models.engine import Progress

Result = TypeVar("Result")


def one_blas_thread() -> threadpool_limits:
    """Work that is spread over threads here must not be spread again by BLAS."""
    return threadpool_limits(1, user_api="blas")


def stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda fraction: progress(float(start + fraction * (end - start)))


def slices(count: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def map_slices(
    work: Callable[[slice], Result],
    count: int,
    step: int,
    progress: Progress = lambda fraction: None,
) -> list[Result]:
    """`work` on each slice of range(count), in order. Slices never depend on the core count."""
    parts = slices(count, step)
    if len(parts) <= 1:
        return [work(part) for part in parts]
    results = []
    pool = ThreadPoolExecutor(cpu_count())
    try:
        for result in pool.map(work, parts):
            results.append(result)
            progress(len(results) / len(parts))
    finally:
        pool.shutdown(cancel_futures=True)
    return results

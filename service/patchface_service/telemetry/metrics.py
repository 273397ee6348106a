"""Prometheus metrics. No label holds a name: neither a person's, a gallery's nor a key's."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Literal

from prometheus_client import Gauge, Histogram, disable_created_metrics

Stage = Literal["queue", "read", "score", "store", "catch_up"]
SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

disable_created_metrics()
REQUESTS = Histogram(
    "patchface_request_seconds", "Whole requests", ["route", "status"], buckets=SECONDS
)
STAGES = Histogram("patchface_stage_seconds", "Stages of the work", ["stage"], buckets=SECONDS)
IN_PROGRESS = Gauge("patchface_requests_in_progress", "Requests that are running or queued")


@cache
def request_seconds(route: str, status: int) -> Histogram:
    return REQUESTS.labels(route, status)


@cache
def stage_seconds(stage: Stage) -> Histogram:
    return STAGES.labels(stage)


def timing(stage: Stage) -> AbstractContextManager[object]:
    return stage_seconds(stage).time()

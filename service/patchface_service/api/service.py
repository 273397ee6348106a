"""The parts that routes can reach. A route hands each function only those that it needs."""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple

from patchface_service.galleries.live import LiveGalleries
from patchface_service.galleries.uploads import Limits
from patchface_service.guards.keys import Keyring
from patchface_service.jobs.supervisor import Supervisor
from patchface_service.settings import Settings
from patchface_service.storage.artifacts import Artifacts
from patchface_service.storage.database import Database
from patchface_service.storage.weights import Weights
from patchface_service.telemetry.metrics import stage_seconds

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Service:
    settings: Settings
    limits: Limits
    database: Database
    artifacts: Artifacts
    weights: Weights
    live: LiveGalleries
    keys: Keyring
    supervisor: Supervisor
    pool: ThreadPoolExecutor
    sequence_places: asyncio.Semaphore  # Each holds a decoder, also between its turns.

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """The door to all of a request's CPU work. More threads than cores would only thrash."""
        context, queued_at = contextvars.copy_context(), time.perf_counter()

        def take_turn() -> Result:
            stage_seconds("queue").observe(time.perf_counter() - queued_at)
            return context.run(work, *arguments)

        return await asyncio.wrap_future(self.pool.submit(take_turn))

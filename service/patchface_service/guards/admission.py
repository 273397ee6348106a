"""Bounds how many requests are in progress, and how many bytes of their bodies are in memory."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.types import Message, Receive

from patchface.errors import LimitError, PatchfaceError
from patchface_service.errors import TooSlowError, UnavailableError
from patchface_service.guards.rules import Rule
from patchface_service.settings import MIB, Settings
from patchface_service.telemetry.metrics import IN_PROGRESS

MOST_JSON_VALUES = 2**22
MOST_JSON_FIELDS = 2**14


class Queue:
    """Only the event loop's thread touches it."""

    def __init__(self, settings: Settings) -> None:
        self._most_requests = settings.max_requests
        self.free_bytes = max(settings.max_queued_bytes, settings.max_body_bytes)
        self._requests = 0
        IN_PROGRESS.set_function(lambda: self._requests)

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._requests >= self._most_requests:
            raise _overloaded()
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1


class Body:
    """Counts a body as it arrives, so that a stated length alone cannot hog the queue."""

    def __init__(self, receive: Receive, rule: Rule, settings: Settings, queue: Queue) -> None:
        self._receive, self._queue, self._patience = receive, queue, settings.body_timeout
        self._most = _limit(rule, settings)
        self._in_memory = rule.body != "model"
        self._size = self._held = 0
        self._ended = False
        self.refusal: PatchfaceError | None = None

    def expect(self, size: int) -> None:
        if self._size + size > self._most:
            raise LimitError(
                "body_too_large",
                f"The request's body is over this route's limit of {self._most:,} bytes. "
                "Send less at once.",
            )
        if self._in_memory and size > self._queue.free_bytes:
            raise _overloaded()

    async def receive(self) -> Message:
        """Once the body is refused, the route hears that its caller has gone."""
        if self._ended:
            return await self._receive()
        try:
            if not self.refusal:
                return await self._next_piece()
        except PatchfaceError as error:
            self.refusal = error
        return {"type": "http.disconnect"}

    def release(self) -> None:
        self._queue.free_bytes += self._held

    async def _next_piece(self) -> Message:
        try:
            async with asyncio.timeout(self._patience):
                message = await self._receive()
        except TimeoutError as error:
            raise TooSlowError(
                "body_timeout",
                f"The body stopped arriving for {self._patience:g} s. Send it again.",
            ) from error
        size = len(message.get("body", b""))
        self.expect(size)
        self._size += size
        if self._in_memory:
            self._held += size
            self._queue.free_bytes -= size
        self._ended = not message.get("more_body")
        return message


def check_json_size(content: bytes) -> None:
    """Once parsed, each value takes tens of bytes, however few it was written in."""
    if not content.lstrip().startswith((b"{", b"[")):
        return
    values = content.count(b",") + content.count(b"[")
    if values > MOST_JSON_VALUES or content.count(b":") > MOST_JSON_FIELDS:
        raise LimitError(
            "too_many_values",
            f"The JSON has over {MOST_JSON_VALUES:,} values or {MOST_JSON_FIELDS:,} fields. "
            "Send less at once.",
        )


def _limit(rule: Rule, settings: Settings) -> int:
    if rule.body == "model":
        return settings.max_model_bytes
    return settings.max_body_bytes if rule.body == "faces" else min(MIB, settings.max_body_bytes)


def _overloaded() -> UnavailableError:
    return UnavailableError("overloaded", "The service's queue is full. Try again shortly.")

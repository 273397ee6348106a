"""One request's id, log line and metrics. They name its route, never its path or query."""

import json
import logging
import random
import re
import time
from collections.abc import Mapping
from typing import Self

from starlette.types import Message, Send

from patchface_service.guards.rules import Target
from patchface_service.schemas.status import PROBLEM_MEDIA_TYPE
from patchface_service.telemetry.logs import REQUEST_ID
from patchface_service.telemetry.metrics import request_seconds

log = logging.getLogger("patchface_service.requests")
USABLE_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
IS_PROBLEM = (b"content-type", PROBLEM_MEDIA_TYPE.encode())


class Record:
    def __init__(self, target: Target, headers: Mapping[str, str], send: Send) -> None:
        self._target, self._send = target, send
        given = headers.get("x-request-id", "")
        self._id = given if USABLE_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
        self._is_problem = False
        self._code: str | None = None
        self.key_id: str | None = None
        self.status = 0

    def __enter__(self) -> Self:
        # Each request has a context of its own, which lasts until a failure has been logged.
        REQUEST_ID.set(self._id)
        self._started = time.perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        seconds = time.perf_counter() - self._started
        route, rule = self._target.label, self._target.rule
        request_seconds(route, self.status).observe(seconds)
        if self.status >= 400 or not (rule and rule.probe):
            fields = {"route": route, "status": self.status, "ms": round(1000 * seconds, 2)}
            fields |= {"code": self._code, "key_id": self.key_id}
            log.info("request", extra={"fields": fields})

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.status = message["status"]
            self._is_problem = IS_PROBLEM in message["headers"]
            message["headers"] = [*message["headers"], (b"x-request-id", self._id.encode())]
        elif self._is_problem and message.get("body"):
            self._code = json.loads(message["body"])["code"]
        await self._send(message)

"""Calls a route or runs a command, and notes how long it took."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.harness import timed
from benchmarks.speed.server import JSON, Connection, Server, form_of

REPEATS = 3  # of a request that changes nothing
GROUPS = ("galleries", "subjects", "models", "jobs", "keys", "weights")


@dataclass
class Stopwatch:
    server: Server
    http: Connection
    times: dict[str, float] = field(default_factory=dict)  # the least milliseconds of each

    def ask(self, route: str, *sent: Any, **options: Any) -> Any:
        """As `change`, a few times."""
        return [self.change(route, *sent, **options) for _ in range(REPEATS)][-1]

    def change(self, route: str, body: Any = None, files: Sequence = (), **options: Any) -> Any:
        """`options` fill in the route's path, and the rest are its query.

        `files` are (part, path) pairs. An answer in JSON comes back parsed.
        """
        method, template = route.split()
        query = urlencode({k: v for k, v in options.items() if f"{{{k}}}" not in template})
        path = f"{template.format(**options)}?{query}"
        if files:
            content, kind = form_of([(part, Path(file).read_bytes()) for part, file in files])
        elif isinstance(body, bytes):
            content, kind = body, "application/octet-stream"
        else:
            content, kind = b"" if body is None else json.dumps(body).encode(), JSON
        answer = self._timed(route, partial(self.http.send, method, path, content, kind))
        return json.loads(answer) if answer[:2] in (b'{"', b"[{") else answer

    def run(self, *words: str | Path, variant: str = "", statuses: Sequence[int] = (0,)) -> Any:
        """From start to exit. With `--json`, the output comes back parsed."""
        name = " ".join(map(str, ["patchface", *words[: 1 + (words[0] in GROUPS)], variant]))
        output = self._timed(name.strip(), lambda: self.server.command(*words, statuses=statuses))
        return json.loads(output) if "--json" in words else output

    def use_key(self, key: str) -> None:
        self.http.key = self.server.environment["PATCHFACE_KEY"] = key

    def _timed(self, name: str, work: Callable[[], Any]) -> Any:
        result, seconds = timed(work)
        self.times[name] = min(1000 * seconds, self.times.get(name, float("inf")))
        return result

"""Chores that repeat on threads of their own until the service stops."""

import logging
import threading
from collections.abc import Callable

from patchface.errors import PatchfaceError

log = logging.getLogger(__name__)


class Chore:
    """Outlives any failure, and logs each kind once until the work succeeds again."""

    def __init__(self, work: Callable[[], object], seconds: float) -> None:
        self._work, self._seconds = work, seconds
        self._woken = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._repeat, name=work.__name__, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(timeout=5)

    def _repeat(self) -> None:
        last_failure = None
        while not self._stopping:
            try:
                self._work()
                last_failure = None
            except Exception as error:
                if type(error) is not last_failure:
                    unexpected = not isinstance(error, PatchfaceError)
                    log.error("%s failed: %s", self._thread.name, error, exc_info=unexpected)
                last_failure = type(error)
            self._woken.wait(self._seconds)
            self._woken.clear()

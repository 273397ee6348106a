"""Keeps a `Vision` in step with the weight files, which may arrive, change or vanish."""

import logging
import threading
from contextlib import suppress
from pathlib import Path

from patchface.errors import PatchfaceError
from patchface.vision import ImageLimits, Vision, open_vision
from patchface.vision.networks import one_thread_an_image
from patchface.vision.weights import default_weights_folder, has_weights, pull_weights
from patchface_service.settings import Settings
from patchface_service.storage.heap import give_back_free_memory

log = logging.getLogger(__name__)
FIRST_RETRY_SECONDS = 60


class Weights:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.weights or default_weights_folder()
        self.downloadable = settings.weights is None
        self._limits = ImageLimits(settings.max_pixels, settings.max_faces)
        self.embedding = settings.embedding
        self._embedding_stamp = _stamp(self.embedding)
        one_thread_an_image()
        self.vision = self._open()
        self._warmed: Vision | None = None
        self._warming = threading.Lock()

    @property
    def present(self) -> bool:
        return self.vision.notice is None

    def check_embedding(self) -> None:
        """A file of the user's that will not do is refused at the start, not at a request."""
        if self.embedding:
            self.warm()

    def refresh(self) -> None:
        if (stamp := _stamp(self.embedding)) != self._embedding_stamp:
            self._embedding_stamp = stamp
            vision = self._open()
            vision.warm()  # The network that is loaded stays, unless the new one works.
            self.vision = vision
            log.warning("The embedding's file has changed.")
        if has_weights(self.folder) != self.present:
            self.vision = self._open()
            log.warning(self.vision.notice or "The weight files have arrived.")

    def warm(self) -> None:
        """Load the networks before a request needs them. Damaged files are reported once."""
        with self._warming:
            if self._warmed is not self.vision:
                self._warmed = self.vision
                self._warmed.warm()
                give_back_free_memory()

    def download(self, stop: threading.Event) -> None:
        """Fetch what is absent or damaged, trying less and less often."""
        delay = FIRST_RETRY_SECONDS
        while self.downloadable:
            try:
                pull_weights(self.folder)
                return
            except PatchfaceError as error:
                log.warning("%s", error)
            if stop.wait(delay):
                return
            delay *= 2

    def _open(self) -> Vision:
        return open_vision(self.folder, self.embedding, self._limits)


def _stamp(file: Path | None) -> tuple[int, int] | None:
    with suppress(OSError):
        if status := file and file.stat():
            return status.st_mtime_ns, status.st_size
    return None

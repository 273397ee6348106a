"""Makes a real training process wait, raise or die at a chosen place."""

import os
from contextlib import contextmanager
from pathlib import Path

from tests.support.service import eventually

PLACES = ("start", "train", "publish", "fail")


class Faults:
    """Give `env` to a `ServerProcess`."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        path = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
        self.env = {"PYTHONPATH": os.pathsep.join(path), "TEST_FAULTS": str(folder)}

    def arm(self, place, fault):
        """`raise` and `die` strike once, and `always-die` every time."""
        (self.folder / f"{place}.{fault}").touch()

    def disarm(self):
        for file in list(self.folder.iterdir()):
            file.unlink(missing_ok=True)

    def await_arrival(self, place):
        eventually((self.folder / f"{place}.reached").exists)

    @contextmanager
    def holding(self, place):
        self.arm(place, "hold")
        try:
            yield
        finally:
            self.disarm()

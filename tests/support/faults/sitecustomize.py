"""Loaded by a training process that has this folder on its PYTHONPATH. See `Faults`."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path


def _with_faults(function, place):
    folder = Path(os.environ["TEST_FAULTS"])

    def faulty(*arguments, **options):
        while (folder / f"{place}.hold").exists():
            (folder / f"{place}.reached").touch()
            time.sleep(0.02)
        if (folder / f"{place}.always-die").exists():
            with (folder / "deaths").open("a") as deaths:
                deaths.write("x")
            os._exit(9)
        with suppress(FileNotFoundError):
            (folder / f"{place}.die").unlink()
            os._exit(9)
        with suppress(FileNotFoundError):
            (folder / f"{place}.raise").unlink()
            raise RuntimeError("unforeseen " + "secret")
        return function(*arguments, **options)

    return faulty


if "patchface_service.jobs.worker" in sys.orig_argv:
    from patchface_service.jobs import lifecycle, training

    training.Attempt.run = _with_faults(training.Attempt.run, "start")
    training.train = _with_faults(training.train, "train")
    lifecycle.succeed = _with_faults(lifecycle.succeed, "publish")
    lifecycle.fail = _with_faults(lifecycle.fail, "fail")

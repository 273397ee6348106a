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
            (folder / f"{place}.reached-by-{os.getpid()}").touch()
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


def _tallied(embed):
    def tallied(embedder, faces):
        with Path(os.environ["TEST_TALLY"], str(os.getpid())).open("a") as tally:
            tally.write("x" * len(faces))
        return embed(embedder, faces)

    return tallied


if "TEST_TALLY" in os.environ:  # a folder, which gets a byte for each face that a process embeds
    from patchface.vision.embedder import Embedder

    Embedder.embed = _tallied(Embedder.embed)

if "patchface_service.jobs.worker" in sys.orig_argv:
    from patchface_service.galleries import signatures
    from patchface_service.jobs import lifecycle, training

    training.Attempt.run = _with_faults(training.Attempt.run, "start")
    signatures.sign = _with_faults(signatures.sign, "sign")
    training.train = _with_faults(training.train, "train")
    lifecycle.succeed = _with_faults(lifecycle.succeed, "publish")
    lifecycle.fail = _with_faults(lifecycle.fail, "fail")

"""Finds the networks where the command line finds them."""

import logging
import os
import warnings
from functools import cache
from pathlib import Path

from patchface.errors import MissingWeightsError
from patchface.vision import Vision, open_vision
from patchface.vision.weights import default_weights_folder, has_weights, pull_weights

log = logging.getLogger(__name__)
Location = str | os.PathLike[str] | None


def find_vision(weights: Location, embedding: Location, *, download: bool = False) -> Vision:
    """The default folder is filled if it can be, and a named one never."""
    folder = _chosen(weights, "PATCHFACE_WEIGHTS")
    if folder is None:
        folder = default_weights_folder()
        if download and not has_weights(folder):
            _download(folder)
    elif weights and not (has_weights(folder) or _is_empty(folder)):
        raise MissingWeightsError(
            "weights_missing",
            f"{folder} is not a folder that holds the weight files. Correct `weights`, or run "
            "`patchface weights pull FOLDER`. To do without them, name an empty folder.",
        )
    return open_vision(folder, _chosen(embedding, "PATCHFACE_EMBEDDING"))


def _chosen(argument: Location, variable: str) -> Path | None:
    location = argument or os.environ.get(variable)
    return Path(location).expanduser().absolute() if location else None


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())


@cache  # Without a network, each fold of a search would wait for it again.
def _download(folder: Path) -> None:
    log.warning("Downloading the weight files to %s", folder)
    try:
        pull_weights(folder)
    except MissingWeightsError as error:
        warnings.warn(f"Going on without the weight files. {error}", stacklevel=4)

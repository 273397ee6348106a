from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface.errors import MissingWeightsError
from patchface_service.cli.options import read_settings
from patchface_service.cli.output import say, warn

if TYPE_CHECKING:
    from patchface_service.storage.weights import Weights

app = typer.Typer(name="weights", help="The face detector's and the embedding's weight files.")


@app.command()
def pull(
    folder: Annotated[
        Path | None, typer.Argument(help="By default PATCHFACE_WEIGHTS, or your cache folder.")
    ] = None,
) -> None:
    """Download the two files from huggingface.co, and check their sums."""
    from patchface.vision.weights import default_weights_folder, pull_weights

    folder = read_settings(weights=folder).weights or default_weights_folder()
    pull_weights(folder)
    say(f"The weights are in {folder}.")


def local_weights(*, download: bool) -> "Weights":
    """As the service has them: the default folder is filled if it can be, a named one never."""
    from patchface.vision.weights import pull_weights
    from patchface_service.storage.weights import Weights

    weights = Weights(read_settings())
    if download and weights.downloadable and not weights.present:
        warn(f"Downloading the weight files to {weights.folder}")
        try:
            pull_weights(weights.folder)
        except MissingWeightsError as error:
            warn(f"Going on without them. {error}")
        weights = Weights(read_settings())
    weights.check_embedding()
    return weights

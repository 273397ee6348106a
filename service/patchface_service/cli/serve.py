"""Commands that run the service, or work on its home directly."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Home, read_settings
from patchface_service.cli.output import counted, print_json, say

if TYPE_CHECKING:
    from patchface_service.galleries.backup import Summary


def serve(
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="By default 127.0.0.1.")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8000.")] = None,
    home: Home = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Serve this model, read-only, as the default gallery."),
    ] = None,
) -> None:
    """Run the service and its web console."""
    from patchface_service import server

    server.serve(read_settings(host=host, port=port, home=home, model=model))


def worker(home: Home = None) -> None:
    """Run training jobs for a cluster's API replicas."""
    from patchface_service import server

    server.work(read_settings(home=home))


def backup(file: Path, home: Home = None, as_json: AsJson = False) -> None:
    """Save every gallery and model to one file.

    The service may be running.
    """
    from patchface_service import server

    _print_summary(f"Saved to {file}", server.backup(read_settings(home=home), file), as_json)


def restore(file: Path, home: Home = None, as_json: AsJson = False) -> None:
    """Go back to a backup.

    The service may be running. People and photos that were erased since the backup stay erased.
    """
    from patchface_service import server

    _print_summary(f"Restored {file}", server.restore(read_settings(home=home), file), as_json)


def _print_summary(done: str, summary: "Summary", as_json: bool) -> None:
    if as_json:
        return print_json(asdict(summary))
    return say(
        f"{done}: {counted(summary.galleries, 'gallery', 'galleries')}, "
        f"{counted(summary.people, 'person', 'people')}, {counted(summary.samples, 'sample')}, "
        f"{counted(summary.models, 'model')}."
    )

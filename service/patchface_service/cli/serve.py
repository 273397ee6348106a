"""Commands that run the service, or work on its home directly."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Home, Yes, confirm, read_settings
from patchface_service.cli.output import counted, print_json, say, warn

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

    saved = server.backup(read_settings(home=home), file)
    if as_json:
        print_json(asdict(saved))
    else:
        say(f"Saved to {file}: {_in_words(saved)}.")


def restore(file: Path, home: Home = None, yes: Yes = False, as_json: AsJson = False) -> None:
    """Go back to a backup. This is also the cure for a damaged or lost database.

    The service may be running. People and photos that were erased since the backup stay erased.
    """
    from patchface_service import server

    def ask_at_a_terminal(current: "Summary") -> None:
        if sys.stdin.isatty():
            confirm(f"Replace what is there now ({_in_words(current)}) with {file}?", yes)

    done = server.restore(read_settings(home=home), file, ask_at_a_terminal)
    for warning in done.warnings:
        warn(warning)
    erased_again = asdict(done.erased_again)
    if as_json:
        print_json(asdict(done.restored) | {"erased_again": erased_again})
        return
    say(f"Restored {file}: {_in_words(done.restored)}.")
    if any(erased_again.values()):
        say(f"Erased again, having been deleted since the backup: {_in_words(done.erased_again)}.")


def _in_words(summary: "Summary") -> str:
    return (
        f"{counted(summary.galleries, 'gallery', 'galleries')}, "
        f"{counted(summary.people, 'person', 'people')}, {counted(summary.samples, 'sample')}, "
        f"{counted(summary.models, 'model')}"
    )

"""The `patchface` command. Commands import what they need as they run, so `--help` is quick."""

import io
import sys
from typing import Annotated

import typer

from patchface.errors import PatchfaceError
from patchface_service.cli import (
    comparisons,
    demo,
    enroll,
    evaluate,
    galleries,
    identify,
    jobs,
    keys,
    models,
    serve,
    subjects,
    train,
    weights,
)
from patchface_service.cli.output import warn

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,  # Rich's help page takes three times as long.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    serve.serve,
    demo.demo,
    enroll.enroll,
    train.train,
    identify.identify,
    identify.verify,
    identify.explain,
    comparisons.detect,
    comparisons.compare,
    evaluate.evaluate,
    serve.worker,
    serve.backup,
    serve.restore,
):
    app.command()(command)
for group in (galleries, subjects, models, jobs, keys, weights):
    app.add_typer(group.app, no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("patchface", version("patchface"))
        raise typer.Exit


@app.callback()
def patchface(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Face identification that holds up under masks, sunglasses and bad light."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A locale's encoding may lack a name's letters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="patchface")
    except PatchfaceError as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        warn(f"Error: {error.strerror}: {error.filename}" if error.filename else f"Error: {error}")
        sys.exit(1)

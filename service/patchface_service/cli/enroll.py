from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface.errors import InputError
from patchface_service.cli.options import AsJson, Face, Input, Unchecked, parse_face
from patchface_service.cli.output import counted, print_json, say, warn
from patchface_service.cli.remote import on_gallery

if TYPE_CHECKING:
    from patchface_service.cli.folders.source import Source
    from patchface_service.cli.folders.sync import Changes
    from patchface_service.client import Client
    from patchface_service.schemas.galleries import Gallery


@on_gallery
def enroll(
    client: "Client",
    folder: Annotated[
        Path, typer.Argument(help="One subfolder of images a person, or labelled vectors.")
    ],
    input: Annotated[
        Input | None, typer.Option(help="For a new or empty gallery. By default, photo.")
    ] = None,
    face: Face = None,
    sync: Annotated[
        bool, typer.Option("--sync", help="Also erase whatever the folder no longer holds.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Let --sync erase more than half of the gallery.")
    ] = False,
    force_photos: Unchecked = False,
    as_json: AsJson = False,
) -> None:
    """Enrol a folder of people on the server.

    Creates the gallery if need be. Exits with 1 if an image was refused; the rest are enrolled.
    """
    from patchface_service.cli.folders import sync as syncing
    from patchface_service.cli.folders.source import Choices, read_source

    choice = Choices(parse_face(face), force_photos)
    source = read_source(folder)
    gallery = _prepare_gallery(client, source, input, dry_run)
    samples = []
    if gallery and gallery.people:
        whole = sync or dry_run
        samples = client.samples() if whole else syncing.samples_of_its_people(client, source)
    try:
        if dry_run:
            changes = syncing.preview(source, samples, erase=sync, force=force)
        elif sync:
            changes = syncing.sync(client, source, samples, choice, force=force)
        else:
            changes = syncing.add(client, source, samples, choice)
    finally:
        source.warn_of_left_out()

    for name, spared in Counter(sample.subject for sample in changes.spared).items():
        warn(f"Kept {counted(spared, 'old sample')} of {name}, until their files are put right.")
    (_print_as_json if as_json else _print_in_words)(client.gallery, source, changes, dry_run)
    if source.incomplete:
        raise typer.Exit(1)


def _prepare_gallery(
    client: "Client", source: "Source", input: Input | None, dry_run: bool
) -> "Gallery | None":
    """The gallery as it stood, or None if it is new."""
    from patchface_service.client import ServerError

    try:
        gallery = client.get_gallery()
    except ServerError as error:
        if error.code != "unknown_gallery":
            raise
        gallery = None
    wanted = source.checked_input(input) or (gallery.input if gallery else "photo")
    source.checked_input(wanted)
    if gallery and gallery.input != wanted and gallery.people:
        raise InputError(
            "wrong_input",
            f"The gallery {gallery.name} holds {gallery.input}s, not {wanted}s. "
            "Name another with --gallery.",
        )
    if not dry_run and (gallery is None or gallery.input != wanted):
        client.put_gallery(wanted)
        warn(f"{client.gallery} is now a {wanted} gallery.")
    return gallery


def _print_as_json(gallery: str, source: "Source", changes: "Changes", dry_run: bool) -> None:
    print_json(
        {
            "gallery": gallery,
            "dry_run": dry_run,
            "enrolled": [{"subject": item.subject, "file": item.label} for item in changes.added],
            "unchanged": changes.unchanged,
            "erased": changes.erased,
            "skipped": [asdict(entry) for entry in source.left_out],
            "warnings": source.warnings,
        }
    )


def _print_in_words(gallery: str, source: "Source", changes: "Changes", dry_run: bool) -> None:
    if dry_run:
        for item in changes.added:
            say(f"Would enrol {item.label}")
    for name, erased in Counter(sample.subject for sample in changes.erased).items():
        say(f"{'Would erase' if dry_run else 'Erased'} {counted(erased, 'sample')} of {name}")
    people = counted(len({item.subject for item in changes.added}), "person", "people")
    say(
        f"{'Would enrol' if dry_run else 'Enrolled'} {counted(len(changes.added), 'sample')} of "
        f"{people} in {gallery}; {changes.unchanged} already there, {len(source.left_out)} skipped."
    )

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Face, Yes, confirm, parse_face
from patchface_service.cli.output import counted, print_json, print_records, say, warn
from patchface_service.cli.remote import on_gallery

if TYPE_CHECKING:
    from patchface_service.client import Client

app = typer.Typer(name="subjects", help="List, add, rename and erase people and their samples.")


@app.command("list")
@on_gallery
def list_subjects(client: "Client", as_json: AsJson = False) -> None:
    """Everyone in the gallery."""
    print_records(client.subjects(), ["name", "samples"], as_json)


@app.command()
@on_gallery
def add(
    client: "Client",
    name: str,
    images: list[Path],
    face: Face = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take photos that the checks refuse.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check the photos.")] = False,
    as_json: AsJson = False,
) -> None:
    """Enrol one person from images: all of them, or none."""
    enrolment = client.enroll(name, *images, face=parse_face(face), force=force, dry_run=dry_run)
    for warning in enrolment.warnings:
        warn(warning.detail)
    if as_json:
        print_json(enrolment)
    else:
        created = sum(sample.created for sample in enrolment.samples)
        verb = "Would enrol" if dry_run else "Enrolled"
        say(f"{verb} {counted(created, 'new image')} of {enrolment.subject}.")


@app.command()
@on_gallery
def rename(
    client: "Client",
    name: str,
    new_name: str,
    merge: Annotated[
        bool, typer.Option("--merge", help="If the new name is taken, join the two people.")
    ] = False,
) -> None:
    """Rename a person, or merge two."""
    say(f"{name} is now {client.rename_subject(name, new_name, merge=merge).name}.")


@app.command()
@on_gallery
def delete(client: "Client", name: str, yes: Yes = False) -> None:
    """Erase a person, and all that was learned from them."""
    confirm(f"Erase {client.get_subject(name).name} from the gallery {client.gallery}?", yes)
    client.delete_subject(name)
    say(f"Erased {name}.")


@app.command()
@on_gallery
def samples(
    client: "Client",
    name: Annotated[str | None, typer.Argument(help="By default, everyone.")] = None,
    doubtful: Annotated[
        bool, typer.Option("--doubtful", help="Only those that may show somebody else.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List a person's samples."""
    columns = ["id", "subject", "created_at", "added_by"]
    print_records(client.samples(name, doubtful=doubtful), columns, as_json)


@app.command()
@on_gallery
def move_sample(client: "Client", id: str, name: str) -> None:
    """Move a sample to another person, or confirm a doubtful one by naming its own."""
    say(f"The sample {id} belongs to {client.move_sample(id, name).subject}.")


@app.command()
@on_gallery
def delete_sample(client: "Client", id: str, yes: Yes = False) -> None:
    """Erase one sample. A person goes with their last."""
    confirm(f"Erase the sample {id}?", yes)
    client.delete_sample(id)
    say(f"Erased the sample {id}.")

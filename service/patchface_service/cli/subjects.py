from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Face, Yes, confirm, parse_face
from patchface_service.cli.output import counted, print_json, print_records, say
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
    client: "Client", name: str, images: list[Path], face: Face = None, as_json: AsJson = False
) -> None:
    """Enrol one person from images: all of them, or none."""
    enrolment = client.enroll(name, *images, face=parse_face(face))
    if as_json:
        print_json(enrolment)
    else:
        created = sum(sample.created for sample in enrolment.samples)
        say(f"Enrolled {counted(created, 'new image')} of {enrolment.subject}.")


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
    as_json: AsJson = False,
) -> None:
    """List a person's samples."""
    print_records(client.samples(name), ["id", "subject", "created_at"], as_json)


@app.command()
@on_gallery
def delete_sample(client: "Client", id: str, yes: Yes = False) -> None:
    """Erase one sample. A person goes with their last."""
    confirm(f"Erase the sample {id}?", yes)
    client.delete_sample(id)
    say(f"Erased the sample {id}.")

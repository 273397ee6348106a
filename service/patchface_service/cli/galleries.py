from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Input, Yes, confirm
from patchface_service.cli.output import counted, print_records, say, warn
from patchface_service.cli.remote import on_server

if TYPE_CHECKING:
    from patchface_service.client import Client

app = typer.Typer(name="galleries", help="List, create and delete galleries.")


@app.command("list")
@on_server
def list_galleries(client: "Client", as_json: AsJson = False) -> None:
    """Every gallery, with its size and active model."""
    columns = ["name", "input", "people", "samples", "model", "pinned", "read_only"]
    galleries = client.galleries()
    print_records(galleries, columns, as_json)
    for gallery in galleries:
        if gallery.problem:
            warn(f"{gallery.name}: {gallery.problem.detail}")


@app.command()
@on_server
def create(
    client: "Client",
    name: str,
    input: Annotated[
        Input, typer.Option(help="Whole photos, aligned crops of faces, or feature vectors.")
    ] = "photo",
) -> None:
    """Create a gallery, or change an empty one's input."""
    client.gallery = name
    client.put_gallery(input)
    say(f"{name} is a {input} gallery.")


@app.command()
@on_server
def delete(client: "Client", name: str, yes: Yes = False) -> None:
    """Erase a gallery, with its people and models."""
    client.gallery = name
    people = counted(client.get_gallery().people, "person", "people")
    confirm(f"Erase the gallery {name} and its {people}?", yes)
    client.delete_gallery()
    say(f"Erased {name}.")

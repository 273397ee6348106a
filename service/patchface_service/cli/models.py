from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Yes, confirm
from patchface_service.cli.output import print_json, print_records, say
from patchface_service.cli.remote import on_gallery
from patchface_service.cli.report import print_model

if TYPE_CHECKING:
    from patchface_service.client import Client

app = typer.Typer(name="models", help="List, roll back, export and import models.")


@app.command("list")
@on_gallery
def list_models(client: "Client", as_json: AsJson = False) -> None:
    """The gallery's models, newest first."""
    columns = ["id", "method", "created_at", "revision", "active", "pinned"]
    print_records(client.models(), columns, as_json)


@app.command()
@on_gallery
def show(client: "Client", id: str, as_json: AsJson = False) -> None:
    """A model's training report."""
    (print_json if as_json else print_model)(client.get_model(id))


@app.command()
@on_gallery
def activate(
    client: "Client",
    id: str,
    pin: Annotated[bool, typer.Option(help="Keep automatic training from replacing it.")] = True,
) -> None:
    """Serve another version, as in a rollback."""
    model = client.activate_model(id, pin=pin)
    say(f"Model {id} is active{' and pinned' if model.pinned else ''}.")


@app.command()
@on_gallery
def delete(client: "Client", id: str, yes: Yes = False) -> None:
    """Delete a version."""
    confirm(f"Delete the model {id}?", yes)
    client.delete_model(id)
    say(f"Deleted the model {id}.")


@app.command()
@on_gallery
def export(client: "Client", id: str, file: Path) -> None:
    """Download a model, to identify offline or serve elsewhere."""
    client.export_model(id, file)
    say(f"Saved {file}.")


@app.command("import")
@on_gallery
def import_model(client: "Client", file: Path) -> None:
    """Upload a model file into an empty gallery, which becomes read-only."""
    say(f"Imported {file} as model {client.import_model(file).id}.")

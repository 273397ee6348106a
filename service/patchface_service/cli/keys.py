from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Home, Yes, confirm, read_settings
from patchface_service.cli.output import print_json, print_records, say, warn
from patchface_service.cli.remote import on_server

if TYPE_CHECKING:
    from patchface_service.client import Client
    from patchface_service.schemas.keys import NewKey

app = typer.Typer(name="keys", help="Create, list and revoke API keys.")


@app.command("list")
@on_server
def list_keys(client: "Client", as_json: AsJson = False) -> None:
    """Every key, without its secret."""
    print_records(client.keys(), ["id", "name", "scopes", "gallery", "created_at"], as_json)


@app.command()
@on_server
def create(
    client: "Client",
    name: Annotated[str, typer.Argument(help="What the key is for.")],
    scope: Annotated[
        list[str], typer.Option(metavar="SCOPE", help="identify, enroll or admin. Repeatable.")
    ],
    gallery: Annotated[
        str | None, typer.Option(metavar="NAME", help="The only gallery that it works on.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print it once.

    The first must be an admin key for all galleries. From then on, every request needs a key.
    """
    _print_key(client.create_key(name, *scope, gallery=gallery), as_json)


@app.command()
@on_server
def revoke(client: "Client", id: str, yes: Yes = False) -> None:
    """Stop a key from working."""
    confirm(f"Revoke the key {id}?", yes)
    client.revoke_key(id)
    say(f"Revoked the key {id}.")


@app.command()
def recover(home: Home = None, as_json: AsJson = False) -> None:
    """Make an admin key straight in the database, when yours is lost."""
    from patchface_service import server
    from patchface_service.schemas.keys import KeyRequest

    request = KeyRequest(name="recovered", scopes=["admin"])
    _print_key(server.create_key(read_settings(home=home), request), as_json)


def _print_key(created: "NewKey", as_json: bool) -> None:
    if as_json:
        print_json(created)
    else:
        warn("Keep this key now, as it is not shown again. Pass it as --key or PATCHFACE_KEY.")
        say(created.key)

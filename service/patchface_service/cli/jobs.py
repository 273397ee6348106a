from typing import TYPE_CHECKING

import typer

from patchface_service.cli.options import AsJson
from patchface_service.cli.output import print_records, say
from patchface_service.cli.remote import on_gallery
from patchface_service.cli.train import follow_job

if TYPE_CHECKING:
    from patchface_service.client import Client

app = typer.Typer(name="jobs", help="List, follow and cancel training jobs.")


@app.command("list")
@on_gallery
def list_jobs(client: "Client", as_json: AsJson = False) -> None:
    """The gallery's jobs, newest first."""
    print_records(client.jobs(), ["id", "status", "method", "reason", "created_at"], as_json)


@app.command()
@on_gallery
def follow(client: "Client", id: str, as_json: AsJson = False) -> None:
    """Wait for a job, and print its report or why it failed."""
    follow_job(client, id, as_json)


@app.command()
@on_gallery
def cancel(client: "Client", id: str) -> None:
    """Stop a job."""
    say(f"Job {id} is {client.cancel_job(id).status}.")

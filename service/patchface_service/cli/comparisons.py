from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from patchface_service.cli.options import AsJson, Face, Threshold, parse_face
from patchface_service.cli.output import print_json, print_table, say, warn
from patchface_service.cli.remote import on_server

if TYPE_CHECKING:
    from patchface_service.client import Client


@on_server
def detect(
    client: "Client",
    image: Path,
    embedding: Annotated[
        bool, typer.Option("--embedding", help="Print JSON, with each face's vector.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List a photo's faces, and how good each is. Nothing is stored."""
    found = client.detect(image, embedding=embedding)
    if found.notice:
        warn(found.notice)
    if as_json or embedding:
        print_json(found)
    elif not found.faces:
        say("No face was found.")
    else:
        rows = [
            (
                number,
                f"{face.box.width}x{face.box.height}+{face.box.x}+{face.box.y}",
                f"{face.quality.score:.2f}",
                ",".join(face.quality.problems) or "-",
            )
            for number, face in enumerate(found.faces)
        ]
        print_table(["FACE", "BOX", "QUALITY", "PROBLEMS"], rows)


@on_server
def compare(
    client: "Client",
    first: Path,
    second: Path,
    face: Face = None,
    threshold: Threshold = None,
    as_json: AsJson = False,
) -> None:
    """Say whether two photos show one person. Nothing is stored.

    Exits with 1 if they do not.
    """
    result = client.compare(first, second, face=parse_face(face), threshold=threshold)
    if result.notice:
        warn(result.notice)
    if as_json:
        print_json(result)
    else:
        verdict = "The same person" if result.same else "Not the same person"
        say(f"{verdict}: confidence {result.confidence:.3f}, against {result.threshold:.3f}.")
    if not result.same:
        raise typer.Exit(1)

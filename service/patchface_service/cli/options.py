"""Options that several commands share."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from patchface.errors import InputError
from patchface_service.cli.output import printable

if TYPE_CHECKING:
    from patchface_service.settings import Settings

DEFAULT_URL = "http://127.0.0.1:8000"
Input = Literal["photo", "crop", "vector"]

Url = Annotated[
    str, typer.Option("--url", envvar="PATCHFACE_URL", metavar="URL", help="The server.")
]
Gallery = Annotated[
    str, typer.Option("--gallery", envvar="PATCHFACE_GALLERY", metavar="NAME", help="The gallery.")
]
Key = Annotated[
    str | None,
    typer.Option("--key", envvar="PATCHFACE_KEY", metavar="KEY", help="An API key, if needed."),
]
Home = Annotated[
    Path | None,
    typer.Option(
        "--home",
        file_okay=False,
        metavar="DIR",
        help="Holds models/ and data/. By default PATCHFACE_HOME, or your data folder.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Param = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="A setting of the method. Repeatable."),
]
Face = Annotated[
    str | None,
    typer.Option(
        "--face",
        metavar="WHICH",
        help="Which of several faces in a photo: largest, center, or an index from 0.",
    ),
]
Unchecked = Annotated[
    bool,
    typer.Option(
        "--force-photos", help="Take photos that the checks refuse: poor ones, or twins'."
    ),
]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="The confidence needed. By default, the model's own."),
]


def parse_param_options(options: list[str] | None) -> dict[str, Any]:
    """Values are JSON, or else text: `seed=3`, `robust=true`, `solver=cvxpy`."""
    params = {}
    for option in options or []:
        name, equals, value = option.partition("=")
        if not equals:
            raise InputError("invalid_params", f"Write --param as NAME=VALUE, not {option!r}.")
        try:
            params[name] = json.loads(value)
        except ValueError:
            params[name] = value
    return params


def parse_face(option: str | None) -> Literal["largest", "center"] | int | None:
    match option:
        case None | "largest" | "center":
            return option
        case _ if option.isdecimal():
            return int(option)
    raise InputError("invalid_face", f"--face takes largest, center or an index, not {option!r}.")


def read_settings(**options: Any) -> "Settings":
    """The PATCHFACE_* variables, overridden by those options that were given."""
    from pydantic import ValidationError

    from patchface_service.settings import Settings

    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = "; ".join(
            f"PATCHFACE_{'_'.join(map(str, fault['loc'])).upper()}: {fault['msg']}"
            for fault in error.errors()
        )
        raise InputError("invalid_settings", f"{faults}.") from error


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError("unconfirmed", f"{question} Pass --yes to go ahead.")
    typer.confirm(printable(question), abort=True, err=True)

"""Decorators that show typer a server's options in place of a command's first parameter."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

from patchface_service.cli.options import DEFAULT_URL, Gallery, Key, Url

Command = Callable[..., None]


def on_server(command: Command) -> Command:
    """The command gets a Client made from --url and --key."""

    def connected(*, url: Url = DEFAULT_URL, key: Key = None, **options: Any) -> None:
        from patchface_service.client import Client

        with Client(url, key=key) as client:
            command(client, **options)

    return _in_place_of(command, connected)


def on_gallery(command: Command) -> Command:
    """The command gets a Client made from --url, --key and --gallery."""

    def connected(
        *, url: Url = DEFAULT_URL, key: Key = None, gallery: Gallery = "default", **options: Any
    ) -> None:
        from patchface_service.client import Client

        with Client(url, key=key, gallery=gallery) as client:
            command(client, **options)

    return _in_place_of(command, connected)


def _in_place_of(command: Command, connected: Command) -> Command:
    _, *own = inspect.signature(command).parameters.values()
    *added, _ = inspect.signature(connected).parameters.values()
    update_wrapper(connected, command)
    connected.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    connected.__annotations__ = {option.name: option.annotation for option in [*own, *added]}
    return connected

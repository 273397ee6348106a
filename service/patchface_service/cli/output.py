"""Results go to standard output; progress, notes and errors to standard error.

rich is imported only where it draws, which keeps `--help` quick.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from patchface.names import from_system

# Control characters would steer the terminal; surrogates stand for a file name's undecodable bytes.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(value: object) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], from_system(str(value)))


def say(message: object) -> None:
    print(printable(message))


def warn(message: object) -> None:
    print(printable(message), file=sys.stderr)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def print_json(value: Any) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value), indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One line a row, however long, so that ids can be copied and lines piped."""
    from rich.cells import cell_len, set_cell_size

    lines = [[printable(cell) for cell in row] for row in [headers, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())


def print_records(records: Sequence[object], columns: Sequence[str], as_json: bool) -> None:
    """Every field as JSON, or the named ones as a table."""
    if as_json:
        print_json(records)
    else:
        rows = ([_cell(getattr(record, column)) for column in columns] for record in records)
        print_table([column.upper() for column in columns], rows)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
    if isinstance(value, list):
        return ",".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else value


@contextmanager
def progress_bar(label: str, measured: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the fraction done. Draws only on a terminal.

    A bar that is not `measured` only shows that work goes on.
    """
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(escape(printable(label)), total=1 if measured else None)
        yield lambda fraction: bar.update(task, completed=fraction)

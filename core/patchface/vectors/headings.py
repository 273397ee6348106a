"""Features go by position, so columns in another order would silently match nobody."""

import re
from collections.abc import Sequence

from patchface.vectors.table import unreadable

NUMBERED = re.compile(r"(\D*)([0-9]{1,9})")


def column_order(headings: list[str], expected: Sequence[str] | None) -> list[int]:
    """Where each of the gallery's features is among `headings`. `expected` are the gallery's."""
    position = {heading: column for column, heading in enumerate(headings)}
    as_they_are = list(range(len(headings)))
    if not expected or position.keys().isdisjoint(expected):
        _check_numbering(headings)
        return as_they_are
    if len(position) == len(headings) and sorted(expected) == sorted(headings):
        return [position[heading] for heading in expected]
    for wanted, found in zip(expected, headings, strict=False):
        if wanted != found:
            raise unreadable(
                f"It has the column {found!r} where the gallery has {wanted!r}. "
                "Give it the gallery's columns."
            )
    return as_they_are


def _check_numbering(headings: list[str]) -> None:
    """Without the gallery's headings, only numbers in them can show a wrong order."""
    parts = [match for heading in headings if (match := NUMBERED.fullmatch(heading))]
    if len(parts) < len(headings) or len({match[1] for match in parts}) != 1:
        return
    numbers = [int(match[2]) for match in parts]
    counted = list(range(min(numbers), min(numbers) + len(numbers)))
    if sorted(numbers) == counted != numbers:
        first, last = (headings[numbers.index(counted[end])] for end in (0, -1))
        raise unreadable(
            f"Its numbered columns are out of order. Put them in order from {first} to {last}, "
            "in the gallery and the probes alike."
        )

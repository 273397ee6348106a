"""What a person's name may be, and when two spellings are one person."""

import re
import unicodedata
from contextlib import suppress

from patchface.errors import InputError

# What shows as nothing but is not of Unicode's category Cf: joiners, fillers, variation selectors.
OTHER_INVISIBLES = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def normalise_name(text: str) -> str:
    """The spelling that is kept: composed accents and single inner spaces."""
    return unicodedata.normalize("NFC", " ".join(from_system(text).split()))


def from_system(text: str) -> str:
    """A file's name or an argument. Under the C locale, Python leaves its UTF-8 undecoded."""
    with suppress(UnicodeError):
        return text.encode(errors="surrogateescape").decode()
    return text


def name_key(text: str) -> str:
    """Equal for names that differ only by case, spacing or invisible characters.

    Databases store hashes of it, so a change here needs a migration.
    """
    if text.isascii():
        return " ".join(text.lower().split())
    visible = "".join(each for each in from_system(text) if unicodedata.category(each) != "Cf")
    decomposed = unicodedata.normalize("NFD", OTHER_INVISIBLES.sub("", visible))
    return normalise_name(decomposed.casefold())


def check_name(text: str) -> str:
    """The name as it is kept. An InputError says why it cannot be one."""
    name = normalise_name(text)
    if not name_key(name):
        raise InputError("invalid_name", "The name is blank.")
    # A lenient decoder turns Renè and René alike into Ren\ufffd, which would be one person.
    if any(each == "\ufffd" or unicodedata.category(each) == "Cs" for each in name):
        raise InputError("invalid_name", "The name is not UTF-8 text.")
    if any(unicodedata.category(each) == "Cc" for each in name):
        raise InputError("invalid_name", "A name must be text, without control characters.")
    return name


class Spellings:
    """Gives each name as it was first spelled."""

    def __init__(self) -> None:
        self._by_key: dict[str, str] = {}

    def first(self, name: str) -> str:
        return self._by_key.setdefault(name_key(name), name)

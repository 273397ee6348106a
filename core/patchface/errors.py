"""Errors that a user can act on. Each has a stable code and names the cause and the cure."""

from typing import Any


class PatchfaceError(Exception):
    def __init__(self, code: str, detail: str, facts: dict[str, Any] | None = None) -> None:
        super().__init__(code, detail, facts)
        self.code = code
        self.detail = detail
        self.facts = facts or {}

    def __str__(self) -> str:
        return self.detail


class InputError(PatchfaceError, ValueError):
    """An image, vector, name or parameter that cannot be used."""


class LimitError(InputError):
    """Input that is well formed, but larger than a stated limit."""


class ArtifactError(PatchfaceError):
    """A model file that is damaged, foreign or from a newer release."""


class MissingWeightsError(PatchfaceError):
    """The detector or embedding that a model was built with is not at hand."""

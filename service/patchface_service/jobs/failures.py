"""What an error in a job means, and what may be recorded of it."""

import logging

from patchface.errors import PatchfaceError

log = logging.getLogger(__name__)


def database_is_away(error: BaseException) -> bool:
    return isinstance(error, PatchfaceError) and error.code == "database_unavailable"


def explained(error: Exception) -> PatchfaceError:
    """An unforeseen error's text may quote a name, so it is never stored."""
    if isinstance(error, PatchfaceError):
        return error
    log.error("Training failed.", exc_info=error)
    if isinstance(error, MemoryError):
        return PatchfaceError("out_of_memory", "Training ran out of memory. Use smaller settings.")
    return PatchfaceError(
        "training_failed", f"Training failed ({type(error).__name__}). See the service's log."
    )

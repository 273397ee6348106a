"""Logs on standard error: a JSON object a line, or plain text on a terminal."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from patchface.errors import PatchfaceError
from patchface_service.settings import Settings

REQUEST_ID = ContextVar[str | None]("request_id", default=None)


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(TextFormatter() if sys.stderr.isatty() else JsonFormatter())
    logging.basicConfig(handlers=[handler], force=True)
    # No line says where it was written, and finding that out costs each request time.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None  # as the logging HOWTO advises
    logging.captureWarnings(True)
    logging.getLogger("patchface_service").setLevel(settings.log_level.upper())
    logging.getLogger("dbos").addHandler(logging.NullHandler())  # or it adds one of its own
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # It quotes bad bodies.


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        words = [entry.pop(name) for name in ("time", "level", "message")]
        trace = entry.pop("traceback", [])
        return "\n".join([" ".join([*words, *(f"{k}={v}" for k, v in entry.items())]), *trace])


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    if isinstance(record.args, tuple):
        record.args = tuple(_summary(a) if isinstance(a, Exception) else a for a in record.args)
    error = record.exc_info[1] if record.exc_info else None
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "message": record.getMessage().strip(),
        "request_id": REQUEST_ID.get(),
        **getattr(record, "fields", {}),
        "traceback": error and _trace(error),
    }
    return {name: value for name, value in entry.items() if value is not None}


def _trace(error: BaseException) -> list[str]:
    cause = error.__cause__
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return [*(_trace(cause) if cause and cause is not error else []), *places, _summary(error)]


def _summary(error: BaseException) -> str:
    """An unforeseen error's text may quote a name or an image, so only its type is told."""
    if isinstance(error, PatchfaceError):
        return error.detail
    if isinstance(error, ImportError):
        return repr(error)
    reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
    return f"{type(error).__name__}{reason}"

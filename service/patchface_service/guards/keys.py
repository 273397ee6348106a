"""API keys. Only their hashes are stored, and each process keeps those in memory.

While there are keys, one of them can manage the others. So nobody locks themselves out, and
revoking a key never leaves the service open.
"""

import hashlib
import secrets
import threading
import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from patchface_service.errors import ConflictError, NotFoundError, UnavailableError
from patchface_service.galleries.lookup import row_by_id
from patchface_service.guards.sites import is_loopback
from patchface_service.schemas.keys import ApiKey, KeyRequest, NewKey
from patchface_service.settings import Settings
from patchface_service.storage.database import Database
from patchface_service.storage.tables import ApiKeyRow, as_datetime

STALE_SECONDS = 1.5
PATIENCE_SECONDS = 5


class Keyring:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._off = settings.require_keys is False
        self._always = not self._off and (settings.require_keys or not is_loopback(settings.host))
        self._polling = threading.RLock()
        self.poll_keys()

    @property
    def required(self) -> bool:
        return self._always or (not self._off and bool(self._by_hash))

    @property
    def stale(self) -> bool:
        """A key may have been made or revoked without our knowing."""
        return not self._off and time.monotonic() - self._polled_at > STALE_SECONDS

    def poll_keys(self) -> None:
        with self._polling:
            started = time.monotonic()
            with self._database.read() as session:
                self._by_hash = {row.hash: _describe(row) for row in _rows(session)}
            self._polled_at = started

    def freshen(self) -> None:
        """For a request, which must not line up behind a database that hangs."""
        if not self._polling.acquire(timeout=PATIENCE_SECONDS):
            raise UnavailableError(
                "database_unavailable", "The database is not answering. Try again shortly."
            )
        try:
            if self.stale:
                self.poll_keys()
        finally:
            self._polling.release()

    def find(self, secret: str) -> ApiKey | None:
        return self._by_hash.get(_hash(secret))

    def all(self) -> list[ApiKey]:
        self.poll_keys()
        return list(self._by_hash.values())

    def create(self, request: KeyRequest) -> NewKey:
        if self._off:
            raise ConflictError(
                "keys_are_off", "A key would protect nothing: unset PATCHFACE_REQUIRE_KEYS first."
            )
        with self._database.write() as session:
            key = _add(session, request)
            _check_manageable(session, "The first key must be an admin key for every gallery.")
        self.poll_keys()
        return key

    def create_first(self) -> NewKey | None:
        """An admin key, if keys are required and there is none. One of many replicas gets it."""
        if not self._always or self._by_hash:
            return None
        with self._database.write() as session:
            first = KeyRequest(name="first admin key", scopes=["admin"])
            key = None if _rows(session) else _add(session, first)
        self.poll_keys()
        return key

    def revoke(self, key_id: str) -> None:
        with self._database.write() as session:
            row = row_by_id(session, ApiKeyRow, key_id)
            if row is None:
                raise NotFoundError("unknown_key_id", "No key has that id. GET /keys lists them.")
            session.delete(row)
            _check_manageable(
                session, "This is the last admin key for every gallery. Create another first."
            )
        self.poll_keys()


def _add(session: Session, request: KeyRequest) -> NewKey:
    secret = f"pf_{secrets.token_hex(24)}"
    scopes = sorted(set(request.scopes))
    row = ApiKeyRow(name=request.name, hash=_hash(secret), scopes=scopes, gallery=request.gallery)
    session.add(row)
    session.flush()
    return NewKey(**dict(_describe(row)), key=secret)


def _hash(secret: str) -> str:
    """A key is 192 random bits, so it needs no slow hash, and a lookup's timing tells nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _rows(session: Session) -> list[ApiKeyRow]:
    return list(session.scalars(select(ApiKeyRow).order_by(ApiKeyRow.created_at)))


def _check_manageable(session: Session, detail: str) -> None:
    if not any("admin" in row.scopes and row.gallery is None for row in _rows(session)):
        raise ConflictError("admin_key_needed", detail)


def _describe(row: ApiKeyRow) -> ApiKey:
    return ApiKey.model_validate(
        {"id": row.id, "name": row.name, "scopes": row.scopes, "gallery": row.gallery}
        | {"created_at": as_datetime(row.created_at)}
    )

"""A typed client for every route of the service."""

from patchface_service.client.client import Client
from patchface_service.client.connection import ServerError, UnreachableError

__all__ = ["Client", "ServerError", "UnreachableError"]

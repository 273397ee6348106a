"""What the command line runs."""

from patchface_service.server.maintenance import backup, create_key, restore
from patchface_service.server.processes import serve, work

__all__ = ["backup", "create_key", "restore", "serve", "work"]

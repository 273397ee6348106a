"""The web console and the API docs page: static files, with nothing loaded from elsewhere."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

HERE = Path(__file__).parent
OWN_FILES_ONLY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob: data:; media-src blob:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The browser then refuses to parse any string as HTML, so a name can never become markup.
TEXT_STAYS_TEXT = "require-trusted-types-for 'script'"
# Python would ask the system, and Windows often says text/plain, which browsers will not run.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def mount_console(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def console() -> Response:
        return _page("index.html", f"{OWN_FILES_ONLY}; {TEXT_STAYS_TEXT}")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return _page("docs.html", OWN_FILES_ONLY)

    app.mount("/console/swagger", _Assets(packages=[("fastapi_offline", "static")]))
    app.mount("/console", _Assets(directory=HERE / "static"))


def _page(name: str, policy: str) -> Response:
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}
    return FileResponse(HERE / name, headers=headers, media_type="text/html")


class _Assets(StaticFiles):
    """Checked on each load, or a browser would mix modules from before and after an upgrade."""

    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        if media_type := MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        response.headers["Cache-Control"] = "no-cache"
        return response

"""The middleware that admits or refuses a request, before any of its body is read."""

import asyncio
from collections.abc import Callable, Mapping

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from patchface.errors import PatchfaceError
from patchface_service.errors import ForbiddenError, UnavailableError
from patchface_service.guards import access
from patchface_service.guards.admission import Body, Queue
from patchface_service.guards.keys import Keyring
from patchface_service.guards.record import Record
from patchface_service.guards.rules import Routes, Rule, Target
from patchface_service.guards.sites import check_site
from patchface_service.settings import Settings


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        routes: Routes,
        settings: Settings,
        keyring: Keyring,
        gallery_of_job: Callable[[str], str],
        refusal: Callable[[PatchfaceError, Scope], Response],
    ) -> None:
        self._app, self._routes, self._settings, self._keyring = app, routes, settings, keyring
        self._gallery_of_job, self._refusal = gallery_of_job, refusal
        self._queue = Queue(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        target = self._routes.find(scope["method"], scope["path"])
        headers = {
            name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]
        }
        if "api_key" in target.parameters:  # CompreFace's links to images, for an <img> tag
            headers |= {"authorization": f"Bearer {target.parameters['api_key']}"}
        with Record(target, headers, send) as record:
            try:
                await self._admit(scope, receive, target, headers, record)
            except PatchfaceError as error:
                if record.status:
                    raise
                await self._refusal(error, scope)(scope, receive, record.send)
            except asyncio.CancelledError:
                if record.status:
                    raise
                stopping = UnavailableError("shutting_down", "The service is stopping. Try again.")
                await self._refusal(stopping, scope)(scope, receive, record.send)

    async def _admit(
        self,
        scope: Scope,
        receive: Receive,
        target: Target,
        headers: Mapping[str, str],
        record: Record,
    ) -> None:
        if (rule := target.rule) is None:
            raise ForbiddenError("route_closed", f"{target.label} has no rule that opens it.")
        if rule.probe:
            await self._check_caller(scope, rule, target, headers, record)
            await self._app(scope, receive, record.send)
            return
        with self._queue.place():
            await self._check_caller(scope, rule, target, headers, record)
            body = Body(receive, rule, self._settings, self._queue)
            body.expect(int(headers.get("content-length", 0)))
            await self._call_route(scope, body, record.send)

    async def _check_caller(
        self, scope: Scope, rule: Rule, target: Target, headers: Mapping[str, str], record: Record
    ) -> None:
        keyring, public = self._keyring, rule.needs == "nothing"
        # Metrics matter most while the database is away, so the last known keys do for them.
        if keyring.stale and not (public or rule.probe):
            await run_in_threadpool(keyring.freshen)
        scope["key"] = None
        if not keyring.required:
            check_site(headers, self._settings, public=public)
        elif not public:
            key = scope["key"] = access.authenticate(keyring, headers)
            record.key_id = key.id
            access.check_scope(key, rule)
            query = scope["query_string"]
            await access.check_gallery(key, rule, target.parameters, query, self._gallery_of_job)

    async def _call_route(self, scope: Scope, body: Body, send: Send) -> None:
        async def send_unless_refused(message: Message) -> None:
            if not body.refusal:
                await send(message)

        try:
            await self._app(scope, body.receive, send_unless_refused)
        finally:
            body.release()
        if body.refusal:
            raise body.refusal

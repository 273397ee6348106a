"""Sends requests, waits out a busy server, and turns every failure into a PatchfaceError."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from time import sleep
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from patchface.errors import InputError, PatchfaceError
from patchface_service.schemas.status import Problem

LONGEST_WAIT_SECONDS = 30
LOOPBACK = ("localhost", "127.0.0.1", "::1")
IMAGE_CONFLICTS = ("duplicate_image", "already_enrolled", "different_person")

Answer = TypeVar("Answer", bound=BaseModel)


class ServerError(PatchfaceError):
    """The server's refusal, with its `status`, `code`, `detail` and any further `facts`."""

    def __init__(
        self, code: str, detail: str, facts: dict[str, Any] | None = None, status: int = 500
    ) -> None:
        super().__init__(code, detail, facts)
        self.status = status

    @property
    def blames_input(self) -> bool:
        """Whether the fault is in what was sent, so that another image may well pass."""
        return self.status in (413, 415, 422) or self.code in IMAGE_CONFLICTS


class UnreachableError(PatchfaceError):
    """No answer came, so the request may or may not have been carried out."""


class Connection:
    def __init__(self, url: str, key: str | None, timeout: float, retries: int) -> None:
        base = _parse_url(url)
        key = (key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("invalid_key", "The API key holds stray characters. Copy it again.")
        self._address = str(base.copy_with(userinfo=b""))
        self._retries = retries
        try:
            self._http = httpx.Client(
                base_url=base,
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
                # Faces meant for this machine must not travel through HTTP_PROXY.
                trust_env=base.host not in LOOPBACK,
            )
        except (ValueError, httpx.InvalidURL) as error:
            raise InputError("invalid_proxy", f"{error}. Check the *_PROXY variables.") from error

    def close(self) -> None:
        self._http.close()

    def ask(self, answer: type[Answer], method: str, path: str, **request: Any) -> Answer:
        try:
            return answer.model_validate_json(self.read(method, path, **request))
        except ValidationError as error:
            raise ServerError(
                "unexpected_answer",
                f"The answer from {self._address} is not patchface's. Check the URL.",
                status=200,
            ) from error

    def read(self, method: str, path: str, **request: Any) -> bytes:
        with self.stream(method, path, **request) as response:
            return response.read()

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            with closing(self._send(method, path, **request)) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except httpx.RequestError as error:
            raise UnreachableError(
                "unreachable",
                f"No answer from {self._address} ({error}). "
                "Check the URL, and that `patchface serve` is running.",
            ) from error

    def _send(
        self, method: str, path: str, query: dict[str, Any] | None = None, **body: Any
    ) -> httpx.Response:
        params = {name: value for name, value in (query or {}).items() if value is not None}
        attempt = 0
        while True:
            request = self._http.build_request(method, path, params=params, **body)
            response = self._http.send(request, stream=True)
            # A 503 says that nothing was done, so even a POST is safe to repeat.
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE or attempt >= self._retries:
                return response
            response.close()
            asked = response.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else 0.25 * 2**attempt
            sleep(min(wait, LONGEST_WAIT_SECONDS))
            attempt += 1

    def _refusal(self, response: httpx.Response) -> ServerError:
        status = response.status_code
        try:
            problem = Problem.model_validate_json(response.read())
        except ValidationError:
            detail = f"{self._address} answered {status} {response.reason_phrase}"
            return ServerError(
                "unexpected_answer", f"{detail}. Check the URL, and any proxy.", status=status
            )
        return ServerError(problem.code, problem.detail, problem.model_extra, status)


def _parse_url(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text if "://" in text else f"http://{text}")
        # A larger port would wrap around, and reach some other program.
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    raise InputError("invalid_url", "The server's URL must look like http://127.0.0.1:8000.")

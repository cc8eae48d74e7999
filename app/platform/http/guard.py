"""The boundary of every request: who is calling, how much they may send, and the headers of the reply."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.platform.caller import Caller
from app.platform.http.errors import handle

MAX_BODY_BYTES = 16 * 2**20
_PATIENCE_SECONDS = 2

_DOCS_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    identify: Callable[[Request], Awaitable[Caller | None]]
    """Raises for a request that is not allowed."""
    help_for: Callable[[Request, Callable[[], Awaitable[bytes]]], Awaitable[str]]
    """Given a request that has failed and a way to read its body, any helplines to send with the failure."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        body = _Body(receive)
        request.state.help_for_body = partial(self.help_for, request, body.whole)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["path"] == "/docs":
                    headers["Content-Security-Policy"] = _DOCS_POLICY
                if scope["path"].startswith("/static"):
                    headers["Cache-Control"] = "max-age=600"
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            _check_size(int(request.headers.get("content-length", 0)))
            request.state.caller = await self.identify(request)
            await self.app(scope, body.receive, send_with_headers)
        except Exception as error:  # noqa: BLE001 - the boundary of the request
            response = await handle(request, error)
            await response(scope, receive, send_with_headers)
        return None


class _Body:
    """What has been received of a request, up to the limit."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._received = bytearray()
        self._has_more = True

    async def receive(self) -> Message:
        message = await self._receive()
        self._received += message.get("body", b"")
        self._has_more = message.get("more_body", False)
        _check_size(len(self._received))
        return message

    async def whole(self) -> bytes:
        """Or what arrives within a moment: a refusal does not wait on a slow sender."""
        with suppress(HTTPException, TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while self._has_more:
                    await self.receive()
        return bytes(self._received)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:  # FastAPI turns any other exception met while reading a body into a 400.
        raise HTTPException(413, f"The request body is larger than {MAX_BODY_BYTES // 2**20} MB.")

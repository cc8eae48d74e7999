"""The boundary of every request: who may call, how much they may send, and the headers of the reply.

With no keys, being on this machine is the only credential. So a page from another site must reach the service
neither directly (its Origin is foreign) nor by pointing its own name at 127.0.0.1 (its Host is).
"""

import ipaddress
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.errors import error_response
from app.db.keys import Caller, Keys
from app.settings import Settings
from graphs.core.errors import AyumiError

MAX_BODY_BYTES = 16 * 2**20

_PUBLIC = ("/healthz", "/static", "/docs", "/openapi.json")
"""Every other path needs a caller."""
_DOCS_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or ((address := _address(host)) is not None and address.is_loopback)


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    settings: Settings
    keys: Keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            _check_size(received := received + len(message.get("body", b"")))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["path"] == "/docs":
                    headers["Content-Security-Policy"] = _DOCS_POLICY
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            _check_request(headers := Headers(scope=scope))
            if not scope["path"].startswith(_PUBLIC):
                scope.setdefault("state", {})["caller"] = await self._caller(headers)
            await self.app(scope, receive_limited, send_with_headers)
        except Exception as error:  # noqa: BLE001 - the boundary of the request
            await error_response(error)(scope, receive, send_with_headers)
        return None

    async def _caller(self, headers: Headers) -> Caller:
        if await self.keys.are_required():
            scheme, _, key = headers.get("authorization", "").partition(" ")
            return await self.keys.admit(key.strip() if scheme.lower() == "bearer" else "")
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        listed = name in self.settings.allowed_hosts.lower().replace(",", " ").split()
        # An address, unlike a name, cannot be pointed somewhere else.
        if not (is_loopback(name) or listed or (self.settings.allow_keyless and _address(name))):
            raise AyumiError("forbidden", "This Host is not served. Use localhost, or list it in AYUMI_ALLOWED_HOSTS.")
        return Caller(workspace=self.settings.workspace and self.settings.workspace.resolve())


def _check_request(headers: Headers) -> None:
    host, origin = headers.get("host", "").lower(), headers.get("origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        raise AyumiError("forbidden", "Requests from pages of another origin are refused.")
    _check_size(int(headers.get("content-length", 0)))


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:  # FastAPI turns any other exception met while reading a body into a 400.
        raise HTTPException(413, f"The request body is larger than {MAX_BODY_BYTES // 2**20} MB.")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None

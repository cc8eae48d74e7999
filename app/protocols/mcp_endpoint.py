"""MCP over HTTP. It is set up at its first request: the library is slow to import, and most servers never get one."""

import asyncio

from starlette.types import Receive, Scope, Send

from app.protocols.calls import WaitingCalls
from graphs.catalog import Catalog


class McpEndpoint:
    def __init__(self, catalog: Catalog, calls: WaitingCalls) -> None:
        self._catalog = catalog
        self._calls = calls
        self._ready = asyncio.Event()
        self._living: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._living is None:
            from app.protocols.mcp import http_app

            self._app = http_app(self._catalog, self._calls)
            self._living = asyncio.create_task(self._live())
        await self._ready.wait()
        await self._app(scope, receive, send)

    async def _live(self) -> None:
        async with self._app.lifespan(self._app):
            self._ready.set()
            await asyncio.Future()

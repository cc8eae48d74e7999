"""The web application: its middleware and all its routes."""

import asyncio
from importlib.metadata import version

from fastapi import Depends, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from app.coach import pages
from app.coach import routes as sessions
from app.platform.http import errors
from app.platform.http.guard import Guard
from app.platform.http.observer import Observer
from app.platform.keys.store import Keys
from app.protocols.calls import Gateway
from app.protocols.chat import routes as chat
from app.routing import routes as routing
from app.runs import routes as runs
from app.school import class_pages, signing
from app.school.logins import Logins
from app.service.access import Access
from app.service.site import Site


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation page loads its scripts from a CDN.
    app = FastAPIOffline(
        redoc_url=None, title="Ayumi", version=version("ayumi"), swagger_ui_parameters={"validatorUrl": None}
    )
    app.state.site = site
    app.add_middleware(Guard, access=Access(site.gateway.settings, Keys(site.database), Logins(site.database)))
    app.add_middleware(Observer, metrics=site.metrics)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, errors.handle)
    for part in (sessions, routing, runs, chat):  # The guard checks the key; this only tells the documentation.
        app.include_router(part.router, dependencies=[Depends(HTTPBearer(auto_error=False))])
    for part in (pages, signing, class_pages):
        app.include_router(part.router)
    app.add_route("/mcp", _Mcp(site.gateway))  # type: ignore[arg-type]
    app.mount("/static", StaticFiles(packages=[("app.platform", "static"), ("app.coach", "static")]))

    @app.get("/healthz", tags=["service"])
    async def health() -> dict[str, str]:
        await site.database.execute(select(1))
        return {"status": "ok"}

    @app.get("/metrics", tags=["service"], response_class=Response)
    async def measure() -> Response:
        return Response(await site.metrics.render(site.database), media_type=CONTENT_TYPE_LATEST)

    return app


class _Mcp:
    """Set up at its first request: the library is slow to import, and most servers never get one."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._ready = gateway, asyncio.Event()
        self._living: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._living is None:
            from app.protocols.mcp import mcp_server

            self._app = mcp_server(self._gateway).http_app("/mcp", stateless_http=True, host_origin_protection=False)
            self._living = asyncio.create_task(self._live())
        await self._ready.wait()
        await self._app(scope, receive, send)

    async def _live(self) -> None:
        async with self._app.lifespan(self._app):
            self._ready.set()
            await asyncio.Future()

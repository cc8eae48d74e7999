"""The web application, and serving it."""

import asyncio
import gc
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from app.api import chat, errors, routing, runs, sessions
from app.api.access import Access, is_loopback
from app.api.guard import Guard
from app.api.observer import Observer
from app.api.turnstile import Turnstile
from app.db.keys import Keys
from app.gateway import Gateway
from app.runs.queue import Queue
from app.runs.store import Runs
from app.runs.worker import stop_signal, working
from app.school.logins import Logins
from app.settings import Settings
from app.telemetry.metrics import Metrics
from app.web import pages, signing, teacher
from app.wiring import Services, open_services
from graphs.catalog import Catalog
from graphs.core.errors import AyumiError


def create_app(settings: Settings, services: Services) -> FastAPI:
    # FastAPI's own documentation page loads its scripts from a CDN.
    app = FastAPIOffline(
        redoc_url=None, title="Ayumi", version=version("ayumi"), swagger_ui_parameters={"validatorUrl": None}
    )
    metrics, catalog = Metrics(), Catalog(settings.agents_dir, settings.skills_dir)
    app.state.gateway = Gateway(settings, catalog, services.deps.also_tracing(metrics.count))
    app.state.runs, app.state.is_stopping = Runs(services.database, Queue(services.database)), lambda: False
    app.state.database, app.state.turnstile = services.database, Turnstile()
    app.add_middleware(Guard, access=Access(settings, Keys(services.database), Logins(services.database)))
    app.add_middleware(Observer, metrics=metrics)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, errors.handle)
    for part in (sessions, routing, runs, chat):  # The guard checks the key; this only tells the documentation.
        app.include_router(part.router, dependencies=[Depends(HTTPBearer(auto_error=False))])
    for part in (pages, signing, teacher):
        app.include_router(part.router)
    app.add_route("/mcp", _Mcp(app.state.gateway))  # type: ignore[arg-type]
    app.mount("/static", StaticFiles(packages=[("app.web", "static")]))

    @app.get("/healthz", tags=["service"])
    async def health() -> dict[str, str]:
        async with services.database.transaction() as connection:
            await connection.exec_driver_sql("SELECT 1")
        return {"status": "ok"}

    @app.get("/metrics", tags=["service"], response_class=Response)
    async def measure() -> Response:
        return Response(await metrics.render(services.database), media_type=CONTENT_TYPE_LATEST)

    return app


async def serve(
    settings: Settings, host: str, port: int, *, worker: bool, announce: Callable[[str, Services], None]
) -> None:
    async with open_services(settings) as services, AsyncExitStack() as stack:
        if not (is_loopback(host) or settings.allow_keyless or await Keys(services.database).are_required()):
            remedy = "Run `ayumi keys create TENANT` first, or set AYUMI_ALLOW_KEYLESS=1 on a network that you trust."
            raise AyumiError("config", f"Anyone who can reach {host} could use the service without a key. {remedy}")
        app, listener = create_app(settings, services), stack.enter_context(_listen(host, port))
        gateway, stopping = app.state.gateway, stop_signal()
        stack.enter_context(closing(app.state.runs.queue))
        gateway.catalog["self-analysis"].graph  # noqa: B018 - built now, and not while the first student waits
        # uvicorn's access log would hold session ids, and an id is all that opens a session.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=int(settings.drain_seconds) + 1
        )
        server = uvicorn.Server(config)
        app.state.is_stopping = lambda: server.should_exit
        async with working(settings, app.state.runs, gateway.deps, gateway.catalog) if worker else AsyncExitStack():
            gc.freeze()  # What has been imported lives for ever, and a full collection would walk it all.
            announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", services)
            serving = asyncio.create_task(server.serve([listener]))
            serving.add_done_callback(lambda _: stopping.set())
            await stopping.wait()
            server.should_exit = True
        await serving


class _Mcp:
    """Set up at its first request: the library is slow to import, and most servers never get one."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway, self._ready = gateway, asyncio.Event()
        self._living: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._living is None:
            from app.api.mcp import mcp_server

            self._app = mcp_server(self._gateway).http_app("/mcp", stateless_http=True, host_origin_protection=False)
            self._living = asyncio.create_task(self._live())
        await self._ready.wait()
        await self._app(scope, receive, send)

    async def _live(self) -> None:
        async with self._app.lifespan(self._app):
            self._ready.set()
            await asyncio.Future()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise AyumiError("config", f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
    return listener

"""The web application, and serving it."""

import socket
from collections.abc import Callable
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from app.api import errors, routing, sessions
from app.api.guard import Guard, is_loopback
from app.settings import Settings
from app.web import pages
from app.wiring import Services, open_services
from graphs.catalog import Catalog
from graphs.core.errors import AyumiError
from graphs.self_analysis.coach import Coach
from graphs.self_analysis.graph import build_graph


def create_app(settings: Settings, services: Services) -> FastAPI:
    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="Ayumi", version=version("ayumi"), docs_url=None, redoc_url=None)
    app.state.services, app.state.catalog = services, Catalog(settings.agents_dir, settings.skills_dir)
    app.state.coach = Coach(build_graph(), services.deps)
    app.add_middleware(Guard, settings=settings)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, errors.handle)
    app.include_router(sessions.router)
    app.include_router(routing.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("app.web", "static")]))

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        async with services.database.transaction() as connection:
            await connection.exec_driver_sql("SELECT 1")
        return {"status": "ok"}

    return app


async def serve(settings: Settings, host: str, port: int, announce: Callable[[str, Services], None]) -> None:
    if not (is_loopback(host) or settings.allow_keyless):
        remedy = "Keep to 127.0.0.1, or set AYUMI_ALLOW_KEYLESS=1 on a network that you trust."
        raise AyumiError("config", f"Anyone who can reach {host} could use the service without a key. {remedy}")
    async with open_services(settings) as services:
        # An access log would hold session ids, and an id is all that opens a session.
        config = uvicorn.Config(create_app(settings, services), log_level="warning", access_log=False, ws="none")
        with _listen(host, port) as listener:
            announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", services)
            await uvicorn.Server(config).serve([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise AyumiError("config", f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
    return listener

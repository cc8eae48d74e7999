"""Serving the application, with a worker beside it, until a signal stops both."""

import asyncio
import gc
import socket
from collections.abc import Callable
from contextlib import closing, nullcontext

import uvicorn

from app.platform.keys.store import Keys
from app.platform.settings import Settings
from app.runs.worker import stop_on_signal, working
from app.service.access import is_loopback
from app.service.application import create_app
from app.service.site import Site
from app.service.wiring import Services, open_services
from graphs.core.errors import AyumiError


async def serve(
    settings: Settings, host: str, port: int, *, worker: bool, announce: Callable[[str, Services], None]
) -> None:
    async with open_services(settings) as services:
        if not (is_loopback(host) or settings.allow_keyless or await Keys(services.database).are_required()):
            remedy = "Run `ayumi keys create TENANT` first, or set AYUMI_ALLOW_KEYLESS=1 on a network that you trust."
            raise AyumiError("config", f"Anyone who can reach {host} could use the service without a key. {remedy}")
        with _listen(host, port) as listener, closing(Site.on(services, settings)) as site:
            server, gateway = _server(site), site.gateway
            stop_on_signal(site.stopping)
            gateway.catalog["self-analysis"].graph  # noqa: B018 - built now, and not while the first student waits
            async with working(settings, site.runs, gateway.deps, gateway.catalog) if worker else nullcontext():
                gc.freeze()  # What has been imported lives for ever, and a full collection would walk it all.
                announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", services)
                serving = asyncio.create_task(server.serve([listener]))
                serving.add_done_callback(lambda _: site.stopping.set())
                await site.stopping.wait()
                server.should_exit = True
            await serving


def _server(site: Site) -> uvicorn.Server:
    app, patience = create_app(site), int(site.gateway.settings.drain_seconds) + 1
    # uvicorn's access log would hold session ids, and an id is all that opens a session.
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=patience)
    return uvicorn.Server(config)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise AyumiError("config", f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
    return listener

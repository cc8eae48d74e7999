"""An id, a log line and a measurement for each request. They name its route, and never its path, which holds ids."""

import logging
import re
import time
import uuid
from dataclasses import dataclass
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.telemetry.logs import request_id
from app.telemetry.metrics import Metrics

log = logging.getLogger("ayumi")


@dataclass(frozen=True)
class Observer:
    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given, started, status = Headers(scope=scope).get("x-request-id", ""), time.perf_counter(), 499
        token = request_id.set(id := given if re.fullmatch(r"[A-Za-z0-9._-]{1,64}", given) else uuid.uuid4().hex)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, MutableHeaders(scope=message)["X-Request-ID"] = message["status"], id
            await send(message)

        try:
            return await self.app(scope, receive, send_with_id)
        finally:
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
            self.metrics.requests.labels(method, route, status).observe(seconds)
            if not scope["path"].startswith(("/healthz", "/metrics", "/static")):
                fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
                log.info("request", extra={"fields": fields})
            request_id.reset(token)

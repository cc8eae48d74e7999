"""What all the requests to one server share."""

import asyncio
from dataclasses import dataclass, field
from typing import Self

from fastapi import Request

from app.coach.turnstile import Turnstile
from app.platform.database.engine import Database
from app.platform.settings import Settings
from app.protocols.calls import Gateway
from app.runs.queue import Queue
from app.runs.store import Runs
from app.service.wiring import Services
from app.telemetry.metrics import Metrics
from graphs.catalog import Catalog


@dataclass(frozen=True)
class Site:
    database: Database
    gateway: Gateway
    runs: Runs
    metrics: Metrics
    turnstile: Turnstile = field(default_factory=Turnstile)
    stopping: asyncio.Event = field(default_factory=asyncio.Event)

    @classmethod
    def on(cls, services: Services, settings: Settings) -> Self:
        database, metrics, catalog = services.database, Metrics(), Catalog(settings.agents_dir, settings.skills_dir)
        gateway = Gateway(settings, catalog, services.deps.also_tracing(metrics.count))
        return cls(database, gateway, Runs(database, Queue(database)), metrics)

    def close(self) -> None:
        self.runs.queue.close()


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site

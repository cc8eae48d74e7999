"""The persistent Deps, put together from the settings."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import cache, partial

from langchain_core.language_models import BaseChatModel

from app.coach.store import SqlSessions
from app.platform.database.engine import Database, database_url
from app.platform.database.migrate import upgrade
from app.platform.models import configured_model, named_model
from app.platform.settings import Settings
from app.routing.store import SqlRouting
from graphs.core.decoding import read_text
from graphs.core.deps import Deps
from graphs.core.record import Call


@dataclass(frozen=True)
class Services:
    database: Database
    deps: Deps


@asynccontextmanager
async def open_database(settings: Settings, url: str | None = None) -> AsyncIterator[Database]:
    """Connect, and bring the tables up to date."""
    database = Database(database_url(url or settings.database_url, settings.data_dir))
    try:
        await upgrade(database)
        yield database
    finally:
        await database.close()


@asynccontextmanager
async def open_services(
    settings: Settings, *, url: str | None = None, model: str | BaseChatModel | None = None, use_model: bool = True
) -> AsyncIterator[Services]:
    if not isinstance(model, BaseChatModel):
        model = named_model(model, settings) if model else configured_model(settings) if use_model else None
    helplines = read_text(settings.helplines_file).strip() if settings.helplines_file else None
    servers = {"context7": settings.context7, "serena": settings.serena}
    async with open_database(settings, url) as database, _exporting(settings) as on_trace:
        deps = Deps(
            model=model,
            models=cache(partial(named_model, settings=settings)),
            sessions=SqlSessions(database),
            routing=SqlRouting(database),
            workspace=settings.workspace,
            mcp_servers={name: address.get_secret_value() for name, address in servers.items() if address},
            script_timeout=settings.script_timeout,
            on_trace=on_trace,
            trace_content=settings.trace_content,
            planning=settings.planning,
            helplines=helplines,
        )
        yield Services(database, deps)


@asynccontextmanager
async def _exporting(settings: Settings) -> AsyncIterator[Callable[[Call], None] | None]:
    if settings.otlp_endpoint is None:
        yield None
        return
    from app.telemetry.otlp import Exporter  # Slow to import, and off by default.

    with closing(Exporter()) as exporter:
        yield exporter.export

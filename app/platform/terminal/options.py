"""What the commands have in common."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from app.platform.database.engine import Database
    from app.service.wiring import Services
    from graphs.catalog import Catalog

T = TypeVar("T")
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve every edit and command.")]
Trace = Annotated[bool, typer.Option("--trace", help="Show the tree of calls on standard error.")]
ArtifactsFolder = Annotated[Path, typer.Option(file_okay=False, help="Where to put the files that skills make.")]
Workspace = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder that tools may work in.")]


def with_services(
    work: Callable[["Services"], Awaitable[T]],
    *,
    workspace: Path | None = None,
    use_model: bool = True,
    trace: bool = False,
) -> T:
    import asyncio

    from app.platform.settings import read_settings
    from app.platform.terminal.trace import show_trace
    from app.service.wiring import open_services
    from app.telemetry.logs import configure_logs

    async def run() -> T:
        settings = read_settings().model_copy(update={"workspace": workspace})
        async with open_services(settings, use_model=use_model) as services:
            return await work(replace(services, deps=services.deps.also_tracing(show_trace)) if trace else services)

    configure_logs()
    return asyncio.run(run())


def with_database(work: Callable[["Database"], Awaitable[T]]) -> T:
    import asyncio

    from app.platform.settings import read_settings
    from app.service.wiring import open_database

    async def run() -> T:
        async with open_database(read_settings()) as database:
            return await work(database)

    return asyncio.run(run())


def catalog(agents: Path | None = None) -> "Catalog":
    from app.platform.settings import read_settings
    from graphs.catalog import Catalog

    settings = read_settings()
    return Catalog(settings.agents_dir or agents, settings.skills_dir)


def to_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2, default=str).encode(errors="backslashreplace").decode()

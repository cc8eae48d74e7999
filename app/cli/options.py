"""What the commands have in common."""

import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:
    from app.wiring import Services
    from graphs.catalog import Catalog

T = TypeVar("T")
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve every edit and command.")]
Workspace = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder that tools may work in.")]


def with_services(
    work: Callable[["Services"], Awaitable[T]], *, workspace: Path | None = None, use_model: bool = True
) -> T:
    import asyncio

    from app.settings import read_settings
    from app.wiring import open_services

    async def run() -> T:
        settings = read_settings().model_copy(update={"workspace": workspace})
        async with open_services(settings, use_model=use_model) as services:
            return await work(services)

    return asyncio.run(run())


def catalog() -> "Catalog":
    from app.settings import read_settings
    from graphs.catalog import Catalog

    return Catalog(read_settings().agents_dir)


def to_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2, default=str).encode(errors="backslashreplace").decode()

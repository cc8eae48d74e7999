"""Commands for whoever runs the service."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.platform.keys import commands as keys
from app.platform.terminal.options import Workspace, Yes, catalog, with_database, with_services
from app.school import commands as teachers

if TYPE_CHECKING:
    from app.platform.database.engine import Database
    from app.platform.settings import Settings
    from app.service.wiring import Services

commands = typer.Typer()
database_commands = typer.Typer(help="Look after the database.", no_args_is_help=True)
commands.add_typer(database_commands, name="db")
commands.add_typer(keys.commands, name="keys")
commands.add_typer(teachers.commands, name="teachers")


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave background runs to `ayumi worker`.")] = False,
) -> None:
    """Serve the pages and the HTTP interface, and do background runs."""
    import uvloop

    from app.doctor.terms import check_terms
    from app.service import server

    settings = _logging()
    if (terms := check_terms(settings)) and terms.verdict == "warning":
        logging.getLogger("ayumi").warning("%s", terms.text)
    uvloop.run(server.serve(settings, host, port, worker=not no_worker, announce=_announce))


@commands.command()
def worker() -> None:
    """Do background runs. Start as many as you like on one Postgres."""
    import uvloop

    from app.runs.worker import work

    uvloop.run(work(_logging(), announce=lambda name: typer.echo(f"Ayumi is taking runs from {name}")))


@commands.command()
def mcp(workspace: Workspace = Path(), yes: Yes = False) -> None:
    """Offer the router and the agents to an MCP client, on standard input and output."""
    from dataclasses import replace

    from app.platform.keys.store import Caller
    from app.platform.settings import read_settings
    from app.protocols.calls import Gateway
    from app.protocols.mcp import mcp_server

    async def approve(_: object) -> bool:
        return yes

    async def work(services: "Services") -> None:
        gateway = Gateway(read_settings(), catalog(), replace(services.deps, approve=approve))
        server = mcp_server(gateway, lambda: Caller(workspace=workspace))
        await server.run_stdio_async(show_banner=False, log_level="WARNING")

    with_services(work)


@database_commands.command()
def upgrade() -> None:
    """Apply the migrations. Every other command does so too when it starts."""

    async def report(database: "Database") -> None:
        typer.echo(f"{database.name} is up to date.")

    with_database(report)


def _logging() -> "Settings":
    from app.platform.settings import read_settings
    from app.telemetry.logs import configure_logs

    configure_logs((settings := read_settings()).log_level)
    return settings


def _announce(address: str, services: "Services") -> None:
    mode = "interview" if services.deps.model else "worksheet (set OPENAI_API_KEY or OPENAI_BASE_URL for interviews)"
    typer.echo(f"Ayumi is at {address}\nMode: {mode}\nData: {services.database.name}")

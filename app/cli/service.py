"""Commands for whoever runs the service."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from app.wiring import Services

commands = typer.Typer()
database_commands = typer.Typer(help="Look after the database.", no_args_is_help=True)
commands.add_typer(database_commands, name="db")


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
) -> None:
    """Serve the pages and the HTTP interface."""
    import asyncio

    from app.api import server
    from app.settings import read_settings

    asyncio.run(server.serve(read_settings(), host, port, _announce))


@database_commands.command()
def upgrade() -> None:
    """Apply the migrations. Every other command does so too when it starts."""
    import asyncio

    from app.settings import read_settings
    from app.wiring import open_database

    async def run() -> None:
        async with open_database(read_settings()) as database:
            typer.echo(f"{database.name} is up to date.")

    asyncio.run(run())


def _announce(address: str, services: "Services") -> None:
    mode = "interview" if services.deps.model else "worksheet (set OPENAI_API_KEY or OPENAI_BASE_URL for interviews)"
    typer.echo(f"Ayumi is at {address}\nMode: {mode}\nData: {services.database.name}")

"""Commands for the database."""

from typing import TYPE_CHECKING

import typer

from app.platform.terminal.starting import with_database

if TYPE_CHECKING:
    from app.platform.database.engine import Database

commands = typer.Typer(help="Look after the database.", no_args_is_help=True)


@commands.command()
def upgrade() -> None:
    """Apply the migrations. Every other command does so too when it starts."""

    async def report(database: "Database") -> None:
        typer.echo(f"{database.name} is up to date.")

    with_database(report)

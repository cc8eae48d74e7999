"""Commands for API keys."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app.platform.terminal.options import AsJson, to_json
from app.platform.terminal.starting import with_database

if TYPE_CHECKING:
    from app.platform.keys.store import Keys

T = TypeVar("T")

commands = typer.Typer(help="Look after API keys. Once one exists, every request needs one.", no_args_is_help=True)


@commands.command()
def create(
    tenant: Annotated[str, typer.Argument(help="Whose data it opens. `local` has what was stored without keys.")],
    rate: Annotated[int, typer.Option(min=1, max=10**9, help="Requests a minute.")] = 6_000,
    max_runs: Annotated[int, typer.Option(min=1, max=10**9, help="Runs at once.")] = 100,
    workspace: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Let its agents work here.")
    ] = None,
) -> None:
    """Make a key and print it. It cannot be shown again."""
    folder = workspace.resolve() if workspace else None
    typer.echo(_with_keys(lambda keys: keys.create(tenant, rate=rate, max_runs=max_runs, workspace=folder)))


@commands.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys, by id."""
    keys = _with_keys(lambda keys: keys.list())
    if as_json:
        typer.echo(to_json([asdict(key) for key in keys]))
        return
    for key in keys:
        state = "revoked" if key.revoked_at else f"{key.rate:,} a minute, {key.max_runs:,} runs"
        typer.echo(f"{key.id}  {key.tenant}  {key.created_at:%Y-%m-%d}  {state}  {key.workspace or ''}".rstrip())


@commands.command()
def revoke(key: Annotated[str, typer.Argument(help="The key, or its id.")]) -> None:
    """Stop a key from working. Its tenant's data stays."""
    _with_keys(lambda keys: keys.revoke(key))
    typer.echo("Revoked.")


def _with_keys(action: Callable[["Keys"], Awaitable[T]]) -> T:
    from app.platform.keys.store import Keys

    return with_database(lambda database: action(Keys(database)))

"""Commands for teachers' accounts."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app.platform.terminal.starting import with_database

if TYPE_CHECKING:
    from app.school.logins import Logins

T = TypeVar("T")
Name = Annotated[str, typer.Argument(help="The name that their students see.")]
Tenant = Annotated[str, typer.Option(help="The school.")]

commands = typer.Typer(help="Look after teachers' accounts.", no_args_is_help=True)


@commands.command()
def add(name: Name, tenant: Tenant = "local") -> None:
    """Print a link with which a teacher signs in, once, within a week. Run it again for a new link."""
    from app.platform.settings import USUAL_ADDRESS, read_settings

    address = read_settings().public_url
    token = _with_logins(lambda logins: logins.invite(tenant, name))
    typer.echo(f"{address or USUAL_ADDRESS}/signin/{token}")
    if not address:
        typer.echo("If the service is at another address, set AYUMI_PUBLIC_URL, or change the link's start.", err=True)


@commands.command("list")
def list_teachers() -> None:
    """List the teachers, with their tenants."""
    for teacher in _with_logins(lambda logins: logins.teachers()):
        typer.echo(f"{teacher.tenant}  {teacher.name}")


@commands.command()
def revoke(name: Name, tenant: Tenant = "local") -> None:
    """Sign a teacher out everywhere. Their classes stay, and `add` lets them back in."""
    _with_logins(lambda logins: logins.sign_out_teacher(tenant, name))
    typer.echo("Signed out.")


def _with_logins(action: Callable[["Logins"], Awaitable[T]]) -> T:
    from app.school.logins import Logins

    return with_database(lambda database: action(Logins(database)))

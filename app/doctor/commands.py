"""The command that checks an installation."""

from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from app.doctor.findings import Finding

commands = typer.Typer()

_COLOURS = {"ok": "green", "warning": "yellow", "mend": "red"}


@commands.command()
def doctor() -> None:
    """Check the database, the data folder and the model, and print the settings to use."""
    import asyncio

    from app.telemetry.logs import configure_logs

    configure_logs("ERROR")  # The probes provoke warnings, which the findings put better.
    findings = asyncio.run(_report())
    settings = {name: value for finding in findings for name, value in finding.settings.items()}
    if settings:
        typer.echo("\nSettings for this server:")
        typer.echo("\n".join(f"{name}={value}" for name, value in settings.items()))
    subjects = dict.fromkeys(finding.subject for finding in findings if finding.verdict == "mend")
    if subjects:
        typer.echo(f"\nTo mend: {', '.join(subjects)}.")
        raise typer.Exit(1)
    typer.echo("\nNothing needs mending.")


async def _report() -> list["Finding"]:
    """Each as it comes, since a model on a CPU takes minutes."""
    from app.telemetry import mask

    findings = []
    async for finding in _examine():
        verdict = typer.style(f"{finding.verdict:8}", fg=_COLOURS[finding.verdict])
        typer.echo(f"{verdict} {finding.subject:12} {mask(finding.text)}")
        findings.append(finding)
    return findings


async def _examine() -> AsyncIterator["Finding"]:
    from app.doctor.alerts import check_alerts
    from app.doctor.findings import Finding
    from app.doctor.model import check_model
    from app.doctor.storage import check_database, check_folder
    from app.doctor.terms import check_terms
    from app.doctor.variables import check_variables
    from app.platform.settings import read_settings
    from graphs.core.errors import AyumiError

    for finding in check_variables():
        yield finding
    try:
        settings = read_settings()
    except AyumiError as error:
        yield Finding("mend", "Settings", error.message)
        return
    yield check_folder(settings)
    database = await check_database(settings)
    yield database
    if database.verdict == "ok":
        async for finding in check_alerts(settings):
            yield finding
    if terms := check_terms(settings):
        yield terms
    async for finding in check_model(settings):
        yield finding

"""The coach's commands."""

import sys
from collections.abc import Awaitable, Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app.platform.terminal.options import AsJson, Trace, with_database, with_services

if TYPE_CHECKING:
    from graphs.self_analysis.coach import Coach

T = TypeVar("T")

commands = typer.Typer()


class ReportFormat(StrEnum):
    MD = "md"
    HTML = "html"
    DOCX = "docx"
    JSON = "json"


@commands.command()
def coach(
    session: Annotated[str | None, typer.Option(help="The id of a session to continue.")] = None,
    worksheet: Annotated[bool, typer.Option("--worksheet", help="Use no model, even if one is set.")] = False,
    trace: Trace = False,
) -> None:
    """Do a self-analysis in the terminal."""
    from app.coach.terminal import converse

    _with_coach(lambda coach: converse(coach, session, "worksheet" if worksheet else None), trace)


@commands.command()
def analyze(
    file: Annotated[Path, typer.Argument(help="Text, or a JSON list of messages; UTF-8 or Shift_JIS.")],
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Read an essay or transcript into a new session, and print its report."""
    from app.coach.reports.formats import FORMATS
    from app.coach.reports.sheet import Cover
    from app.platform.terminal.files import read_transcript

    messages = read_transcript(file)
    session, reply = _with_coach(lambda coach: coach.analyze(messages), trace)
    if reply.get("paused"):
        typer.echo(reply["content"])
        raise typer.Exit(1)
    typer.echo(FORMATS["json" if as_json else "md"].render(session, Cover()))
    if session.current_step:
        typer.echo(f"次の質問：{reply['content']}\n続きは ayumi coach --session {session.id}", err=True)
    else:
        typer.echo(f"このシートは ayumi report {session.id} でまた開けます。", err=True)


@commands.command()
def report(
    id: Annotated[str, typer.Argument(help="The session's id.")],
    format: Annotated[ReportFormat, typer.Option(help="The report's format.")] = ReportFormat.MD,
    as_json: AsJson = False,
) -> None:
    """Print a session's report."""
    from app.coach.reports.formats import FORMATS
    from app.platform.keys.store import LOCAL
    from app.school.classes import cover_of
    from graphs.core.errors import AyumiError

    if format is ReportFormat.DOCX and sys.stdout.isatty():
        raise AyumiError("input_schema", "A Word file cannot be shown here. Add `> sheet.docx`.")
    session = _with_coach(lambda coach: coach.get(id))
    cover = with_database(lambda database: cover_of(database, LOCAL, id))
    shown = FORMATS["json" if as_json else format].render(session, cover)
    typer.echo(shown, nl=isinstance(shown, str))


def _with_coach(action: Callable[["Coach"], Awaitable[T]], trace: bool = False) -> T:
    from graphs.self_analysis.coach import Coach
    from graphs.self_analysis.graph import build_graph

    return with_services(lambda services: action(Coach(build_graph(), services.deps)), trace=trace)

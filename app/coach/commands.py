"""The coach's commands."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from app.platform.terminal.options import AsJson, Trace
from app.platform.terminal.starting import run_command, settings_in

if TYPE_CHECKING:
    from graphs.self_analysis.coach import Coach

T = TypeVar("T")

commands = typer.Typer()


@commands.command()
def coach(
    session: Annotated[str | None, typer.Option(help="The id of a session to continue.")] = None,
    worksheet: Annotated[bool, typer.Option("--worksheet", help="Use no model, even if one is set.")] = False,
    trace: Trace = False,
) -> None:
    """Do a self-analysis in the terminal."""
    from app.coach.terminal import converse

    with_coach(lambda coach: converse(coach, session, "worksheet" if worksheet else None), trace)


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
    from app.platform.terminal.helping import helping_with
    from graphs.core.json_data import strings_in

    messages = read_transcript(file)
    with helping_with("\n".join(strings_in(messages))):
        session, reply = with_coach(lambda coach: coach.analyze(messages), trace)
    if reply.get("paused"):
        typer.echo(reply["content"])
        typer.echo("まちがって止まったときは、その文を外して、もう一度読み込んでください。", err=True)
        raise typer.Exit(1)
    typer.echo(FORMATS["json" if as_json else "md"].render(session, Cover()))
    if reply.get("care"):
        typer.echo(reply["say"], err=True)
    if session.current_step:
        typer.echo(f"次の質問：{reply['content']}\n続きは ayumi coach --session {session.id}", err=True)
    else:
        typer.echo(f"このシートは ayumi report {session.id} でまた開けます。", err=True)


def with_coach(action: Callable[["Coach"], Awaitable[T]], trace: bool = False) -> T:
    from app.coach.opening import open_coach_deps
    from app.platform.terminal.trace import show_trace
    from graphs.self_analysis.coach import Coach
    from graphs.self_analysis.graph import build_graph

    async def work() -> T:
        async with open_coach_deps(settings_in(None)) as deps:
            return await action(Coach(build_graph(), deps.also_tracing(show_trace) if trace else deps))

    return run_command(work())

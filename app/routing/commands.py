"""The router's command."""

from pathlib import Path
from typing import Annotated

import typer

from app.platform.terminal.options import AsJson, Workspace
from app.platform.terminal.starting import run_command, settings_in

commands = typer.Typer()


@commands.command()
def route(
    text: Annotated[str | None, typer.Argument(help="The request, or - for standard input.")] = None,
    batch: Annotated[Path | None, typer.Option(help="Route each line of a file: JSON with `text`, or text.")] = None,
    correct: Annotated[str | None, typer.Option(metavar="AGENT", help="Teach it the right agent, or `none`.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Show past selections and outcomes.")] = False,
    workspace: Workspace = Path(),
    as_json: AsJson = False,
) -> None:
    """Say which agent or plan would take a request, and why. Nothing is run."""
    from app.routing import terminal
    from graphs.core.errors import AyumiError

    asked_for = [text is not None, batch is not None, history]
    corrects_nothing = bool(correct) and text is None
    if asked_for.count(True) != 1 or corrects_nothing:
        raise AyumiError("input_schema", "Give one of: a request (perhaps with --correct), --batch FILE, or --history.")
    settings = settings_in(workspace)
    if text is not None:
        run_command(terminal.route_request(settings, text, correct, as_json=as_json))
    elif batch is not None:
        run_command(terminal.route_file(settings, batch, as_json=as_json))
    else:
        run_command(terminal.show_history(settings, as_json=as_json))

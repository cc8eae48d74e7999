"""Running an agent in a terminal: progress, approvals and the output."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.markdown import Markdown
from rich.syntax import Syntax
from rich.text import Text

from app.cli.options import to_json, with_services
from app.cli.progress import Progress
from app.wiring import Services
from graphs.core.agent import Agent
from graphs.core.deps import Approval
from graphs.core.scope import Json
from graphs.core.text import clean, visible


def run_agent(
    agent: Agent,
    input: Json,
    *,
    workspace: Path,
    yes: bool,
    as_json: bool,
    on_decision: Callable[[Any], None] | None = None,
) -> Json:
    progress, turn, stdout = Progress(quiet=as_json), asyncio.Lock(), sys.stdout

    async def approve(approval: Approval) -> bool:
        async with turn:
            with progress.paused():
                return _approved(approval, progress.console, yes)

    def report(event: Json) -> None:
        if event["progress"]["event"] != "decided":
            progress.report(event)
        elif on_decision:
            with progress.paused(), redirect_stdout(stdout):
                on_decision(event["progress"]["decision"])

    async def work(services: Services) -> Json:
        with progress:
            result = await agent.arun(input, deps=replace(services.deps, approve=approve), on_progress=report)
        return result.output

    with redirect_stdout(sys.stderr):  # A script's own printing is not the output.
        return with_services(work, workspace=workspace)


def print_output(output: Json, *, as_json: bool, prose: bool = False) -> None:
    """The message alone for a person, and JSON for a program."""
    if as_json or not isinstance(message := output.get("message"), str) or not (prose or sys.stdout.isatty()):
        typer.echo(to_json(output))
    elif prose and sys.stdout.isatty():
        Console().print(Markdown(clean(message)))
    else:
        typer.echo(clean(message))


def _approved(approval: Approval, console: Console, yes: bool) -> bool:
    console.print(Text(visible(approval["title"]), "bold"))
    lexer = "diff" if approval["kind"] == "edit" else "text"
    console.print(Syntax(visible(approval["detail"]), lexer, theme="ansi_dark", word_wrap=True))
    if yes:
        return True
    console.print("Approve? [y/N] ", end="", markup=False)
    # asyncio's own handler would put off Ctrl-C until the line has been entered.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        answer = sys.stdin.readline()
    finally:
        signal.signal(signal.SIGINT, handler)
    if not answer:
        console.print("No one is there to ask. Pass --yes to approve.")
    return answer.strip().lower() in ("y", "yes", "ｙ", "はい")

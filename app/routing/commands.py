"""The router's commands."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.platform.terminal.options import (
    ArtifactsFolder,
    AsJson,
    Trace,
    Workspace,
    Yes,
    catalog,
    to_json,
    with_services,
)

if TYPE_CHECKING:
    from app.service.wiring import Services

Text = Annotated[str | None, typer.Argument(help="The request, or - for standard input.")]

commands = typer.Typer()


@commands.command()
def route(
    text: Text = None,
    batch: Annotated[Path | None, typer.Option(help="Route each line of a file: JSON with `text`, or text.")] = None,
    correct: Annotated[str | None, typer.Option(metavar="AGENT", help="Teach it the right agent, or `none`.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Show past selections and outcomes.")] = False,
    workspace: Workspace = Path(),
    as_json: AsJson = False,
) -> None:
    """Say which agent or plan would take a request, and why. Nothing is run."""
    from app.routing import terminal as decisions
    from app.routing.store import SqlRouting
    from graphs.core.errors import AyumiError

    if [text is not None, batch is not None, history].count(True) != 1 or (correct and text is None):
        raise AyumiError("input_schema", "Give one of: a request (perhaps with --correct), --batch FILE, or --history.")

    async def work(services: "Services") -> None:
        deps = services.deps
        if history:
            rows = await SqlRouting(services.database).summary(deps.tenant)
            decisions.show(to_json(rows) if as_json else decisions.history_table(rows))
        elif batch:
            found = await _route_file(batch, services)
            lines = (json.dumps(decision, ensure_ascii=False) for _, decision in found)
            decisions.show("\n".join(lines) if as_json else decisions.batch_table(found))
        else:
            router, request = catalog().router, _request(text)
            if correct:
                await router.correct(request, correct, deps=deps)
            decision = await router.route(request, deps=deps)
            decisions.show(to_json(decision) if as_json else decisions.details(decision))

    with_services(work, workspace=workspace, use_model=False)


@commands.command()
def ask(
    text: Annotated[str, typer.Argument(help="The request, or - for standard input.")],
    agent: Annotated[str | None, typer.Option(help="Use this agent, whatever the router says.")] = None,
    workspace: Workspace = Path(),
    artifacts: ArtifactsFolder = Path("artifacts"),
    yes: Yes = False,
    trace: Trace = False,
    as_json: AsJson = False,
) -> None:
    """Route a request, and run the agent or the plan in this folder."""
    from app.cli.running import print_output, run_agent
    from app.routing.terminal import choose, headline, show
    from app.telemetry import mask
    from graphs.core.errors import AyumiError

    so_far: dict[str, Any] = {}

    def on_news(news: dict[str, Any]) -> None:
        so_far.update({key: news[key] for key in ("decision", "results") if key in news})
        if news["event"] == "decided" and not (as_json or agent):
            show(headline(news["decision"]))

    run = partial(
        run_agent, catalog().router, workspace=workspace, artifacts=artifacts, yes=yes, trace=trace, as_json=as_json
    )
    input = {"message": _request(text), "agent": agent}
    try:
        output = run(input, on_news=on_news)
    except AyumiError as error:
        if as_json and so_far:
            typer.echo(to_json(so_far | {"error": {"kind": error.kind, "message": mask(error.message)}}))
        for result in () if as_json else so_far.get("results", ()):
            print_output(result, as_json=False, prose=True)
        raise
    if "candidates" in output and sys.stdin.isatty() and not as_json:
        output = run(input | {"agent": choose(output)})
    print_output(output, as_json=as_json, prose=True)
    if "session_id" in output and not as_json:
        typer.echo(f"\n続きは ayumi coach --session {output['session_id']}", err=True)


def _request(text: str | None) -> str:
    from app.platform.terminal.files import read_standard_input

    return read_standard_input() if text == "-" else text or ""


async def _route_file(file: Path, services: "Services") -> list[tuple[str, Any]]:
    from dataclasses import replace

    from app.platform.terminal.files import read_rows
    from app.routing.store import BatchRouting
    from graphs.core.errors import AyumiError

    router, store, found = catalog().router, BatchRouting(services.deps.routing), []
    deps = replace(services.deps, routing=store)
    for number, row in read_rows(file):
        try:
            found.append((row["text"], await router.route(row["text"], deps=deps)))
        except AyumiError as error:
            raise AyumiError(error.kind, f"{file}:{number}: {error.message}") from None
    await services.deps.routing.record(deps.tenant, store.selections)
    return found

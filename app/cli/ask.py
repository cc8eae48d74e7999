"""The command that routes a request and runs whatever takes it."""

import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer

from app.platform.terminal.options import ArtifactsFolder, AsJson, Trace, Workspace, Yes, to_json
from app.platform.terminal.starting import catalog

if TYPE_CHECKING:
    from app.cli.running import News
    from graphs.core.errors import AyumiError
    from graphs.core.scope import Json
    from graphs.router.decision import Decision

commands = typer.Typer()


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
    from app.platform.terminal.files import read_request
    from app.platform.terminal.helping import helping_with
    from app.routing.display import choose
    from graphs.core.errors import AyumiError

    run = partial(
        run_agent, catalog().router, workspace=workspace, artifacts=artifacts, yes=yes, trace=trace, as_json=as_json
    )
    listener = _Listener(shows_decision=not as_json and not agent)
    request = read_request(text)
    input = {"message": request, "agent": agent}
    try:
        with helping_with(request):
            output = run(input, on_news=listener.hear)
    except AyumiError as error:
        listener.show_before(error, as_json=as_json)
        raise
    can_ask_back = sys.stdin.isatty() and not as_json
    if "candidates" in output and can_ask_back:
        output = run(input | {"agent": choose(output["message"], output["candidates"])})
    print_output(output, as_json=as_json, prose=True)
    if "session_id" in output and not as_json:
        typer.echo(f"\n続きは ayumi coach --session {output['session_id']}", err=True)


class _SoFar(TypedDict, total=False):
    decision: "Decision"
    results: "list[Json]"


@dataclass
class _Listener:
    """Keeps what the router reports as it goes. If a later step fails, it is all that there is to show."""

    shows_decision: bool
    so_far: _SoFar = field(default_factory=_SoFar)

    def hear(self, news: "News") -> None:
        from app.routing.display import headline, show

        if "decision" in news:
            self.so_far["decision"] = news["decision"]
        if "results" in news:
            self.so_far["results"] = news["results"]
        if news["event"] == "decided" and self.shows_decision:
            show(headline(news["decision"]))

    def show_before(self, error: "AyumiError", *, as_json: bool) -> None:
        from app.cli.running import print_output
        from app.telemetry import mask

        if not as_json:
            for result in self.so_far.get("results", ()):
                print_output(result, as_json=False, prose=True)
        elif self.so_far:
            failure = {"kind": error.kind, "message": mask(error.message)}
            typer.echo(to_json({**self.so_far, "error": failure}))

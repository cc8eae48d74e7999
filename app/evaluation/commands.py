"""The command that evaluates a model and the router."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer

from app.platform.terminal.options import AsJson, to_json
from app.platform.terminal.starting import catalog

if TYPE_CHECKING:
    from app.evaluation.coaching import CoachScores
    from app.evaluation.routing import RoutingScore

commands = typer.Typer()


class _Report(TypedDict, total=False):
    routing: "RoutingScore"
    coach: "CoachScores"


@commands.command("eval")
def evaluate(
    routing: Annotated[Path | None, typer.Option(metavar="FILE", help="Score the router on labelled lines.")] = None,
    students: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N students.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only each student's first N steps.")] = None,
    played: Annotated[bool, typer.Option("--played", help="Have the model play the students.")] = False,
    transcripts: Annotated[
        Path | None, typer.Option(file_okay=False, metavar="FOLDER", help="Save each student's dialogue and sheet.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run fictional students through the model, and say how it did. Nothing is stored."""
    import asyncio

    from app.evaluation.coaching import score_coach
    from app.evaluation.display import show_coach, show_routing
    from app.evaluation.routing import score_routing
    from app.platform.models import configured_model
    from app.platform.settings import read_settings
    from app.telemetry.logs import configure_logs
    from graphs.core.deps import Coaching, Deps

    configure_logs()
    settings = read_settings()
    deps = Deps(model=configured_model(settings), coaching=Coaching(planning=settings.planning))
    report: _Report = {}
    if routing:  # First, so that a bad file is found before any tokens are spent.
        report["routing"] = asyncio.run(score_routing(routing, catalog()))
    if deps.model or played or not routing:
        deps.require_model("Evaluating the coach")
        if transcripts:
            _make(transcripts)
        progress = partial(typer.echo, err=True)
        report["coach"] = asyncio.run(
            score_coach(deps, students=students, steps=steps, progress=progress, played=played, transcripts=transcripts)
        )
    if as_json:
        typer.echo(to_json(report))
        return
    if "coach" in report:
        show_coach(report["coach"])
    if "routing" in report:
        show_routing(report["routing"])


def _make(folder: Path) -> None:
    from graphs.core.errors import AyumiError

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AyumiError("config", f"{folder}: {error.strerror}. Choose another --transcripts.") from None

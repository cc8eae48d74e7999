"""The command that evaluates a model and the router."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from app.platform.terminal.options import AsJson, to_json
from app.platform.terminal.starting import catalog

commands = typer.Typer()


@commands.command("eval")
def evaluate(
    routing: Annotated[Path | None, typer.Option(metavar="FILE", help="Score the router on labelled lines.")] = None,
    students: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N students.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only each student's first N steps.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run fictional students through the model, and say how it did. Nothing is stored."""
    import asyncio

    from app.evaluation.coaching import score_coach
    from app.evaluation.routing import score_routing
    from app.platform.models import configured_model
    from app.platform.settings import read_settings
    from app.telemetry.logs import configure_logs
    from graphs.core.deps import Deps

    configure_logs()
    settings, report = read_settings(), {}
    deps = Deps(model=configured_model(settings), planning=settings.planning)
    if routing:  # First, so that a bad file is found before any tokens are spent.
        report["routing"] = asyncio.run(score_routing(routing, catalog()))
    if deps.model or not routing:
        deps.require_model("Evaluating the coach")
        progress = partial(typer.echo, err=True)
        report["coach"] = asyncio.run(score_coach(deps, students=students, steps=steps, progress=progress))
    if as_json:
        typer.echo(to_json(report))
        return
    if "coach" in report:
        _show_coach(report["coach"]["students"] | {"total": report["coach"]["total"]})
    if "routing" in report:
        _show_routing(report["routing"])


def _show_coach(scores: dict[str, Any]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = [_cells(score) for score in scores.values()]
    table = Table("", *(Column(name, justify="right") for name in scores), box=box.SIMPLE_HEAD, pad_edge=False)
    for measure in columns[-1]:
        table.add_row(measure, *(cells.get(measure, "0") for cells in columns))
    Console().print(table)


def _cells(score: dict[str, Any]) -> dict[str, str]:
    return {
        "Steps completed": f"{score['completed']}/{score['steps']}",
        "Rubric passed at first try": f"{score['first_try']}/{score['turns']}",
        "Invented facts caught": str(score["inventions"]),
        "Model faults": str(sum(score["faults"].values())),
        **{f"  {fault}": str(count) for fault, count in score["faults"].items()},
        "Model calls": str(score["calls"]),
        "Tokens in": f"{score['input_tokens']:,}",
        "Tokens out": f"{score['output_tokens']:,}",
        "Seconds": f"{score['seconds']:.1f}",
    }


def _show_routing(score: dict[str, Any]) -> None:
    for kind in ("requests", "plans"):
        if count := score[kind]["of"]:
            typer.echo(f"Routing: {score[kind]['right']}/{count} {kind} right ({score[kind]['right'] / count:.0%})")
    for miss in score["misses"]:
        typer.echo(f"  line {miss['line']}: expected {' → '.join(miss['expected'])}, got {' → '.join(miss['chosen'])}")

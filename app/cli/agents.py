"""Commands for running and inspecting agents."""

import json
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.coach import AsJson

if TYPE_CHECKING:
    from graphs.catalog import Catalog
    from graphs.core.agent import Agent, Result

FileOrName = Annotated[
    str, typer.Argument(metavar="FILE_OR_NAME", help="An agent file, or a name from `ayumi agents`.")
]

commands = typer.Typer()


@commands.command()
def run(
    agent: FileOrName,
    input: Annotated[str, typer.Option(help="A JSON object, @FILE, or - for standard input.")] = "{}",
    as_json: AsJson = False,
) -> None:
    """Run an agent, with progress on standard error, and print its output."""
    import asyncio
    from contextlib import redirect_stdout

    from app.cli.progress import live_progress
    from app.files import read_input
    from app.settings import read_settings
    from app.wiring import open_services

    async def perform(found: "Agent", values: dict[str, Any]) -> "Result":
        async with open_services(read_settings()) as services:
            with live_progress(quiet=as_json) as on_progress:
                return await found.arun(values, deps=services.deps, on_progress=on_progress)

    with redirect_stdout(sys.stderr):  # A script's own printing is not the output.
        values = read_input(input)
        output = asyncio.run(perform(_find(agent), values)).output
    readable = not as_json and sys.stdout.isatty() and isinstance(output.get("message"), str)
    typer.echo(output["message"] if readable else _json(output))


@commands.command()
def check(path: Annotated[Path, typer.Argument(help="An agent file, a project or a folder of agents.")]) -> None:
    """Load agent files, and report what is wrong with them. Scripts are imported, but no agent is run."""
    from graphs.catalog import agent_files
    from graphs.core.errors import AyumiError
    from graphs.teams import load_agent
    from graphs.teams.files.project import FILE_NAMES

    folder = path if path.is_dir() else path.parent if path.name in FILE_NAMES and path.exists() else None
    files, catalog, failed = agent_files(folder) if folder else [path], _catalog(), False
    if not files:
        raise AyumiError("not_found", f"{path} holds no agent files.")
    for file in files:
        try:
            typer.echo(f"ok: {file} ({load_agent(file, agents=catalog).name})")
        except AyumiError as error:
            typer.echo(f"error: {error}", err=True)
            failed = True
    raise typer.Exit(2 if failed else 0)


@commands.command()
def agents(as_json: AsJson = False) -> None:
    """List the built-in agents and those in AYUMI_AGENTS_DIR."""
    from graphs.core.errors import AyumiError, AyumiWarning

    catalog, listed = _catalog(), []
    for name in catalog:
        try:
            listed.append({"name": name, "description": catalog[name].description})
        except AyumiError as error:
            warnings.warn(str(error), AyumiWarning, stacklevel=1)
    width = max(len(agent["name"]) for agent in listed)
    lines = (f"{agent['name']:{width}}  {' '.join(agent['description'].split())}".rstrip() for agent in listed)
    typer.echo(_json(listed) if as_json else "\n".join(lines))


@commands.command()
def graph(agent: FileOrName) -> None:
    """Print an agent's graph as a Mermaid diagram."""
    from graphs.core.diagram import mermaid
    from graphs.teams import TeamAgent

    found = _find(agent)
    typer.echo(mermaid(found.graph or TeamAgent([found]).graph))


def _catalog() -> "Catalog":
    from app.settings import read_settings
    from graphs.catalog import Catalog

    return Catalog(read_settings().agents_dir)


def _find(name: str) -> "Agent":
    from graphs.teams import load_agent

    catalog = _catalog()
    is_path = name not in catalog and (Path(name).exists() or Path(name).suffix)
    return load_agent(name, agents=catalog) if is_path else catalog.named(name)


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=2, default=str).encode(errors="backslashreplace").decode()

"""The options that several commands take."""

import json
from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve every edit and command.")]
Trace = Annotated[bool, typer.Option("--trace", help="Show the tree of calls on standard error.")]
ArtifactsFolder = Annotated[Path, typer.Option(file_okay=False, help="Where to put the files that skills make.")]
Workspace = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder that tools may work in.")]


def to_json(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=2, default=str)
    return text.encode(errors="backslashreplace").decode()  # A lone surrogate cannot be printed.

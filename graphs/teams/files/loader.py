"""`load_agent`: from an agent file to an Agent."""

from collections import ChainMap
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import cast

from graphs.core.agent import Agent
from graphs.core.errors import AyumiError
from graphs.teams.files.builder import Builder
from graphs.teams.files.model_choice import ModelChoice
from graphs.teams.files.place import Place
from graphs.teams.files.project import FILE_NAMES, Project
from graphs.tools.builtin import builtin_tools


def load_agent(path: str | PathLike[str], *, agents: Mapping[str, Agent] | None = None) -> Agent:
    """Load an agent file, or the first agent of a project. `agents` are those that a file may list by name.

    Agent files are code: load only those that you would run as a script.
    """
    named = ChainMap(cast("dict[str, Agent]", agents or {}), builtin_tools())
    try:
        file = _agent_file(Path(path))
        return _builder_for(file, named).file(file, Place(file))
    except AyumiError as error:  # An unreadable or oversized file is a fault of the configuration too.
        error.kind = "config"
        raise


def _agent_file(path: Path) -> Path:
    if path.is_dir() or path.name in FILE_NAMES:
        project = Project.within(path if path.is_dir() else path.parent)
        if project is None or not project.agents:
            raise AyumiError("config", f"{path} has no aigne.yaml that lists agents. Name an agent file.")
        return project.agents[0]
    if not path.is_file():
        raise AyumiError("config", f"{path} does not exist. Name an agent file.")
    return path


def _builder_for(file: Path, named: Mapping[str, Agent]) -> Builder:
    """A project gives its model to all the files that it lists, and its skills to the agents among them."""
    project = Project.around(file)
    if project is None:
        return Builder(named, ModelChoice())
    builder = Builder(named, project.model)
    skills = [builder.file(skill, Place(skill)) for skill in project.skills]
    is_skill = any(file.samefile(skill) for skill in project.skills)
    return builder if is_skill else Builder(named, project.model, common_skills=skills)

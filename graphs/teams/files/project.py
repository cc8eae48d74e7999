"""`aigne.yaml`: a project's agents, and the model and skills that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from graphs.teams.files.document import read_document
from graphs.teams.files.parts import ModelChoice, beside
from graphs.teams.files.place import Place
from graphs.teams.files.spec import ProjectSpec, options_of, parse

FILE_NAMES = ("aigne.yaml", "aigne.yml")


@dataclass(frozen=True)
class Project:
    place: Place
    model: ModelChoice
    agents: list[Path]
    """The first is the one that the project as a whole runs."""
    skills: list[Path]

    @classmethod
    def within(cls, folder: Path) -> Self | None:
        file = next((folder / name for name in FILE_NAMES if (folder / name).is_file()), None)
        if file is None:
            return None
        data, place = read_document(file)
        spec, options = parse(ProjectSpec, data, place), options_of(data, place)
        listed = {"cli": spec.cli.get("chat"), "agents": spec.agents, "mcp_server": options.get("mcp_server")}
        names = [
            *((key, name) for key, part in listed.items() for name in _urls(part)),
            *(("cli", n) for n in _urls(spec.cli)),
        ]
        return cls(
            place,
            ModelChoice().overridden(spec.model, place / "model"),
            list(dict.fromkeys(beside(place / key, name) for key, name in names)),
            [beside(place / "skills" / index, name) for index, name in enumerate(spec.skills)],
        )

    @classmethod
    def around(cls, file: Path) -> Self | None:
        """The nearest project, if it lists the file."""
        project = next(filter(None, map(cls.within, file.resolve().parents)), None)
        return project if project and any(file.samefile(own) for own in (*project.agents, *project.skills)) else None


def _urls(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for part in data if isinstance(data, list) else (data.get("url"), data.get("agents")):
            yield from _urls(part)

"""What the router knows besides the request: the project, past runs, and documentation."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from graphs.core.decoding import read_text
from graphs.core.errors import AyumiError
from graphs.core.routing import Selection
from graphs.router.tables import agent_table
from graphs.router.taught import Taught

_MARKERS = {
    "tsconfig.json": "typescript",
    "package.json": "javascript",
    "pyproject.toml": "python",
    "requirements.txt": "python",
    "go.mod": "go",
    "Cargo.toml": "rust",
    "Gemfile": "ruby",
    "pom.xml": "java",
}


@dataclass(frozen=True)
class Project:
    type: str | None = None
    libraries: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Context:
    project: Project = Project()
    success_rates: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By intent and agent, where there have been enough runs."""
    taught: Taught | None = None
    documentation: str = ""


def detect_project(workspace: Path | None) -> Project:
    if workspace is None:
        return Project()
    libraries = _libraries(workspace)
    if "typescript" in libraries:
        language: str | None = "typescript"
    else:
        language = next((name for marker, name in _MARKERS.items() if (workspace / marker).is_file()), None)
    return Project(f"{language}-react" if "react" in libraries else language, libraries)


def success_rates(runs: Iterable[Selection]) -> dict[str, dict[str, float]]:
    outcomes = defaultdict(list)
    for run in runs:
        outcomes[run.intent, run.agent].append(bool(run.success))
    rates: dict[str, dict[str, float]] = {}
    for (intent, agent), results in outcomes.items():
        if agent and len(results) >= agent_table()["history"]["least_runs"]:
            rates.setdefault(intent, {})[agent] = sum(results) / len(results)
    return rates


def _libraries(workspace: Path) -> frozenset[str]:
    libraries: set[str] = set()
    with suppress(AyumiError, ValueError, TypeError, AttributeError):  # A broken manifest may be what needs fixing.
        package = json.loads(read_text(workspace / "package.json"))
        libraries |= {*package.get("dependencies", ()), *package.get("devDependencies", ())}
    with suppress(AyumiError, ValueError, TypeError, KeyError):
        needs = tomllib.loads(read_text(workspace / "pyproject.toml"))["project"]["dependencies"]
        libraries |= {re.split(r"[^\w.-]", need)[0].lower() for need in needs}
    return frozenset(libraries)

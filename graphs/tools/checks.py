"""The project's own tests, linters and builds. A model picks one by name, and never writes the command."""

import json
import re
import shlex
import shutil
import sys
from contextlib import suppress

from graphs.core.errors import AyumiError
from graphs.tools.process import run_program
from graphs.tools.workspace import Workspace

SECONDS = 600

_KINDS = r"(?:test|lint|check|type-?check|build)[\w:-]*"
_BY_MARKER = {
    "Cargo.toml": ("cargo test", "cargo check", "cargo clippy"),
    "go.mod": ("go test ./...", "go vet ./...", "go build ./..."),
    "pom.xml": ("mvn test",),
    "build.gradle": ("gradle test",),
    "build.gradle.kts": ("gradle test",),
    ".rspec": ("bundle exec rspec",),
}


def list_checks(workspace: Workspace) -> str:
    """List the tests, linters and builds that run_check can run in this project."""
    return "\n".join(_checks(workspace)) or "No checks were found in this project."


async def run_check(workspace: Workspace, check: str, path: str | None = None) -> str:
    """Run one of the checks that list_checks names. pytest, ruff and mypy can be narrowed to a `path`."""
    checks = _checks(workspace)
    if check not in checks:
        raise AyumiError("not_found", f"The checks of this project are: {', '.join(checks) or 'none'}.")
    command = checks[check]
    is_python_tool = "-m" in command
    if path and is_python_tool:
        command = [*command, f"./{workspace.name(workspace.resolve(path))}"]
    await workspace.deps.require_approval("command", f"Run {check}", shlex.join(command))
    status, output = await run_program(command, workspace.root, seconds=SECONDS)
    return f"{'Failed' if status else 'Passed'} (exit status {status}).\n{output}"


def _checks(workspace: Workspace) -> dict[str, list[str]]:
    """Each check's command, by its name."""
    lines: list[str] = []
    for marker, commands in _BY_MARKER.items():
        if (workspace.root / marker).exists():
            lines += commands
    targets = re.findall(rf"^({_KINDS}):(?!=)", _text_of(workspace, "Makefile"), re.MULTILINE)
    lines += [f"make {target}" for target in targets]
    with suppress(ValueError, KeyError, TypeError):
        scripts = json.loads(_text_of(workspace, "package.json"))["scripts"]
        lines += [f"npm run {script}" for script in scripts if re.fullmatch(_KINDS, script)]
    return {line: line.split() for line in lines} | _python_checks(workspace)


def _python_checks(workspace: Workspace) -> dict[str, list[str]]:
    if not any(file.suffix == ".py" for file in workspace.files()):
        return {}
    python = _python(workspace)
    checks = {"pytest": [python, "-m", "pytest", "-q"], "unittest": [python, "-m", "unittest"]}
    if _is_configured(workspace, "ruff"):
        checks["ruff"] = [python, "-m", "ruff", "check"]
    if _is_configured(workspace, "mypy"):
        checks["mypy"] = [python, "-m", "mypy"]
    return checks


def _is_configured(workspace: Workspace, tool: str) -> bool:
    has_own_file = any(_text_of(workspace, f"{tool}.{ending}") for ending in ("toml", "ini"))
    return has_own_file or f"[tool.{tool}" in _text_of(workspace, "pyproject.toml")


def _python(workspace: Workspace) -> str:
    """The project's own interpreter, where it has one."""
    for candidate in (workspace.root / ".venv/bin/python", workspace.root / "venv/bin/python", "python3"):
        if found := shutil.which(str(candidate)):
            return found
    return sys.executable


def _text_of(workspace: Workspace, name: str) -> str:
    try:
        return workspace.read(workspace.resolve(name))
    except AyumiError:
        return ""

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
    narrowed = [f"./{workspace.name(workspace.resolve(path))}"] if path and "-m" in checks[check] else []
    command = [*checks[check], *narrowed]
    await workspace.deps.require_approval("command", f"Run {check}", shlex.join(command))
    status, output = await run_program(command, workspace.root, seconds=SECONDS)
    return f"{'Failed' if status else 'Passed'} (exit status {status}).\n{output}"


def _checks(workspace: Workspace) -> dict[str, list[str]]:
    def text(name: str) -> str:
        with suppress(AyumiError):
            return workspace.read(workspace.resolve(name))
        return ""

    commands = [line for marker, lines in _BY_MARKER.items() if (workspace.root / marker).exists() for line in lines]
    commands += [f"make {target}" for target in re.findall(rf"^({_KINDS}):(?!=)", text("Makefile"), re.MULTILINE)]
    with suppress(ValueError, KeyError, TypeError):
        commands += [f"npm run {s}" for s in json.loads(text("package.json"))["scripts"] if re.fullmatch(_KINDS, s)]
    checks = {command: command.split() for command in commands}
    if any(file.suffix == ".py" for file in workspace.files()):
        settings, python = text("pyproject.toml"), _python(workspace)
        checks["pytest"] = [python, "-m", "pytest", "-q"]
        checks["unittest"] = [python, "-m", "unittest"]
        for name, arguments in {"ruff": ["ruff", "check"], "mypy": ["mypy"]}.items():
            if f"[tool.{name}" in settings or text(f"{name}.toml") or text(f"{name}.ini"):
                checks[name] = [python, "-m", *arguments]
    return checks


def _python(workspace: Workspace) -> str:
    """The project's own interpreter, where it has one."""
    own = (str(workspace.root / folder / "bin/python") for folder in (".venv", "venv"))
    return next(filter(None, map(shutil.which, (*own, "python3"))), sys.executable)

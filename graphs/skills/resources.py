"""A skill's other files: reading them a page at a time, and running its scripts."""

import shlex
import sys
import tempfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from graphs.core.artifacts import Artifacts, write_files
from graphs.core.deps import Deps
from graphs.core.errors import AyumiError
from graphs.core.text import bounded, visible
from graphs.tools.process import run_program
from graphs.tools.workspace import Workspace

PAGE_LENGTH = 8_000
MAX_LISTED = 100
MAX_ARTIFACTS = 100
MAX_ARTIFACT_BYTES = 32 * 2**20

_INTERPRETERS = {".py": sys.executable, ".sh": "bash", ".js": "node", ".mjs": "node", ".cjs": "node"}


@dataclass(frozen=True)
class Resources:
    folder: Path
    skills_folder: Path
    """Skills link to their siblings, so all of it may be read."""
    deps: Deps
    artifacts: Artifacts

    def names(self) -> list[str]:
        own = Workspace(self.folder, self.deps, follows_git=False)
        return [*islice((name for file in own.files() if (name := own.name(file)).lower() != "skill.md"), MAX_LISTED)]

    def page(self, path: str, number: int) -> str:
        workspace, file = self._find(path)
        text = workspace.read(file)
        pages = max(-(-len(text) // PAGE_LENGTH), 1)
        if number > pages:
            raise AyumiError("input_schema", f"{path} has {pages} pages.")
        return f"[Page {number} of {pages}]\n{text[(number - 1) * PAGE_LENGTH : number * PAGE_LENGTH]}"

    async def write(self, path: str, content: str) -> str:
        name = Path(path)
        if name.is_absolute() or ".." in name.parts or not (name.parts and _is_plain(path)) or len(path) > 200:
            raise AyumiError("input_schema", "The path must be a short, relative one.")
        await self._keep({name.as_posix(): content.encode(errors="replace")}, await self.artifacts.load())
        return f"Saved {name.as_posix()}."

    async def run(self, path: str, arguments: list[str]) -> str:
        """Run a script in a new folder that holds the run's artifacts, and keep what it makes there."""
        _, script = self._find(path)
        if not script.is_file() or script.suffix not in _INTERPRETERS:
            raise AyumiError("not_found", f"{path} is not a script of this skill ({', '.join(_INTERPRETERS)}).")
        title = f"Run a script of the skill {self.folder.name}"
        await self.deps.require_approval("command", title, shlex.join([path, *arguments]))
        before = await self.artifacts.load()
        with tempfile.TemporaryDirectory(prefix="ayumi-skill-") as scratch:
            write_files(before, work := Path(scratch, "work"))
            command = [_INTERPRETERS[script.suffix], str(script), *arguments]
            env = {"HOME": scratch, "TMPDIR": scratch, "PYTHONPATH": str(self.folder.resolve()), "PYTHONUTF8": "1"}
            status, output = await run_program(command, work, seconds=self.deps.tooling.script_timeout, env=env)
            made = {name: data for name, data in _files_in(work).items() if before.get(name) != data}
        await self._keep(made, before)
        return f"Exit status {status}. Files made: {', '.join(made) or 'none'}.\n{bounded(output, PAGE_LENGTH)}"

    async def _keep(self, files: dict[str, bytes], before: dict[str, bytes]) -> None:
        total = before | files
        _check_size(len(total), sum(map(len, total.values())))
        if any(parent.as_posix() in total for name in total for parent in Path(name).parents):
            raise AyumiError("conflict", "A file and a folder cannot have the same name.")
        for name, data in files.items():
            await self.artifacts.save(name, data)

    def _find(self, path: str) -> tuple[Workspace, Path]:
        try:  # The skill's own folder may be a link to somewhere outside the library.
            return (own := Workspace(self.folder, self.deps, follows_git=False)), own.resolve(path)
        except AyumiError:
            everything = Workspace(self.skills_folder, self.deps, follows_git=False)
            return everything, everything.resolve(str(self.folder.absolute() / path))


def _files_in(work: Path) -> dict[str, bytes]:
    regular = (file for file in work.rglob("*") if file.is_file() and not file.is_symlink())
    files = {file.relative_to(work).as_posix(): file for file in islice(regular, MAX_ARTIFACTS + 1)}
    _check_size(len(files), sum(file.stat().st_size for file in files.values()))
    return {visible(name): file.read_bytes() for name, file in files.items()}


def _is_plain(name: str) -> bool:
    return visible(name) == name and "\n" not in name


def _check_size(count: int, size: int) -> None:
    if count > MAX_ARTIFACTS or size > MAX_ARTIFACT_BYTES:
        limits = f"{MAX_ARTIFACTS} files and {MAX_ARTIFACT_BYTES // 2**20} MB"
        raise AyumiError("too_large", f"A run's artifacts are limited to {limits}.")

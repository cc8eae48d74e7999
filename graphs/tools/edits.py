"""Changing files: a diff is approved first, and each file keeps its encoding and line ends."""

import difflib
import io
from dataclasses import dataclass
from pathlib import Path

from graphs.core.decoding import decode_exactly
from graphs.core.errors import AyumiError
from graphs.tools.workspace import MAX_FILE_BYTES, Workspace


@dataclass(frozen=True)
class Original:
    path: Path
    data: bytes | None
    """None for a file that does not exist yet."""
    text: str = ""
    """As `read_file` shows it."""
    encoding: str = "utf-8"
    mark: str = ""

    @classmethod
    def of(cls, workspace: Workspace, path: Path) -> "Original":
        if not path.exists():
            return cls(path, None)
        workspace.read(path)
        exact, encoding = decode_exactly(data := path.read_bytes(), workspace.name(path), MAX_FILE_BYTES)
        mark = "\ufeff" if exact.startswith("\ufeff") else ""
        return cls(path, data, exact.removeprefix(mark).replace("\r\n", "\n"), encoding, mark)

    def encode(self, text: str) -> bytes:
        """An unchanged line keeps its bytes: its line end, and one of the two codes that Shift_JIS has for 髙."""
        data, feed = self.data or b"", "\n".encode(self.encoding)
        ending = "\r\n" if data.count("\r\n".encode(self.encoding)) * 2 > data.count(feed) else "\n"
        old, new = _lines(self.mark + self.text), _lines(self.mark + text.replace("\r\n", "\n"))
        try:
            lines = [line.replace("\n", ending).encode(self.encoding) for line in new]
        except UnicodeEncodeError:
            raise AyumiError(
                "input_schema", f"{self.path.name} is in {self.encoding}, which cannot hold that."
            ) from None
        if len(feed) == 1:
            raw = io.BytesIO(data).readlines()
            for source, target, size in difflib.SequenceMatcher(None, old, new).get_matching_blocks():
                lines[target : target + size] = raw[source : source + size]
        return b"".join(lines)


async def edit_file(workspace: Workspace, path: str, old: str, new: str) -> str:
    """Replace a passage of a file. `old` must occur exactly once, so include enough of the lines around it."""
    original = Original.of(workspace, workspace.resolve(path))
    if original.data is None:
        raise AyumiError("not_found", f"{path} does not exist. Use write_file for a new file.")
    if not old or (count := original.text.count(old)) == 0:
        raise AyumiError("input_schema", f"`old` is not in {path}. Read the file, and copy the passage exactly.")
    if count > 1:
        raise AyumiError("input_schema", f"`old` is in {path} {count} times. Include more of the lines around it.")
    return await apply(workspace, {original: original.text.replace(old, new)})


async def write_file(workspace: Workspace, path: str, content: str) -> str:
    """Create a file, or replace the whole of one."""
    return await apply(workspace, {Original.of(workspace, workspace.resolve(path)): content})


async def apply(workspace: Workspace, changes: dict[Original, str]) -> str:
    names = ", ".join(workspace.name(original.path) for original in changes)
    encoded = {original: original.encode(text) for original, text in changes.items()}
    diff = "".join(_diff(workspace.name(original.path), original.text, text) for original, text in changes.items())
    await workspace.deps.require_approval("edit", f"Change {names}", diff)
    for original in changes:  # Approval can take days.
        if Original.of(workspace, workspace.resolve(str(original.path))) != original:
            raise AyumiError("conflict", f"{workspace.name(original.path)} has changed since. Read it again.")
    for original, data in encoded.items():
        original.path.parent.mkdir(parents=True, exist_ok=True)
        original.path.write_bytes(data)
    return f"Changed {names}."


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()


def _diff(name: str, before: str, after: str) -> str:
    if before.endswith("\n") and after.endswith("\n"):
        before, after = before[:-1], after[:-1]
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), f"a/{name}", f"b/{name}", lineterm="")
    return "".join(f"{line}\n" for line in lines)

"""Changing files: a diff is approved first, and each file keeps its encoding and line ends."""

import codecs
import difflib
from dataclasses import dataclass
from pathlib import Path

from graphs.core.errors import AyumiError
from graphs.core.text import decode_exactly
from graphs.tools.workspace import MAX_FILE_BYTES, Workspace


@dataclass(frozen=True)
class Original:
    path: Path
    data: bytes | None
    """None for a file that does not exist yet."""
    text: str = ""
    encoding: str = "utf-8"
    newline: str = "\n"

    @classmethod
    def of(cls, workspace: Workspace, path: Path) -> "Original":
        if not path.exists():
            return cls(path, None)
        workspace.read(path)
        text, encoding = decode_exactly(data := path.read_bytes(), workspace.name(path), MAX_FILE_BYTES)
        newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        return cls(path, data, text.replace(newline, "\n"), encoding, newline)

    def encode(self, text: str) -> bytes:
        marked = self.encoding == "utf-8-sig" and (self.data or b"").startswith(codecs.BOM_UTF8)
        encoding = self.encoding if marked else self.encoding.removesuffix("-sig")
        try:
            return text.replace("\n", self.newline).encode(encoding)
        except UnicodeEncodeError:
            raise AyumiError("input_schema", f"{self.path.name} is in {encoding}, which cannot hold that.") from None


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


def _diff(name: str, before: str, after: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), f"a/{name}", f"b/{name}", lineterm="")
    return "".join(f"{line}\n" for line in lines)

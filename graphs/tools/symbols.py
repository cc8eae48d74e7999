"""Finding and renaming the definitions and uses of a name."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from ast_grep_py import SgNode
from pydantic import Field

from graphs.core.errors import AyumiError
from graphs.tools.edits import apply
from graphs.tools.files import MAX_ROW_LENGTH, listing
from graphs.tools.syntax import SOURCE_ENDINGS, identifiers, is_definition, owner_of
from graphs.tools.text_file import Replacement, TextFile
from graphs.tools.workspace import Workspace

Name = Annotated[str, Field(pattern=r"^[\w$]+$", description="One identifier, without its class or module.")]


class _Occurrence(NamedTuple):
    file: str
    text: str
    node: SgNode


def find_definition(workspace: Workspace, name: Name, path: str = ".") -> str:
    """Find where a function, class, method, type or variable is defined."""
    return listing(_row(found) for found in _occurrences(workspace, path, name) if is_definition(found.node))


def find_references(workspace: Workspace, name: Name, path: str = ".") -> str:
    """Find the uses of a name in code, each with the definition that it is in. Comments and strings do not count."""
    return listing(_row(found) for found in _occurrences(workspace, path, name) if not is_definition(found.node))


def list_symbols(workspace: Workspace, path: str) -> str:
    """List what a file or folder defines."""
    return listing(_row(found) for found in _occurrences(workspace, path) if is_definition(found.node))


async def rename_symbol(workspace: Workspace, name: Name, new_name: Name, path: str = ".") -> str:
    """Rename every identifier of this name under a path. Check first that they are all the same thing."""
    changes = {}
    unread = []
    for source in workspace.files(path, SOURCE_ENDINGS):
        try:
            text = workspace.read(source)
        except AyumiError:
            unread.append(workspace.name(source))
            continue
        if identifiers(source, text, name):
            file = TextFile.of(workspace, source)
            spans = [node.range() for node in identifiers(source, file.text, name)]
            changes[file] = [Replacement(span.start.index, span.end.index, new_name) for span in spans]
    caveat = f" These cannot be read, and were left out: {', '.join(unread)}." if unread else ""
    if not changes:
        raise AyumiError("not_found", f"No identifier is named {name}.{caveat}")
    return await apply(workspace, changes) + caveat


def _occurrences(workspace: Workspace, path: str, name: str | None = None) -> Iterator[_Occurrence]:
    for file, text in workspace.texts(path, SOURCE_ENDINGS):
        for node in identifiers(file, text, name):
            yield _Occurrence(workspace.name(file), text, node)


def _row(found: _Occurrence) -> str:
    start = found.node.range().start
    line_start = found.text.rfind("\n", 0, start.index) + 1
    line = found.text[line_start : start.index + MAX_ROW_LENGTH].partition("\n")[0].strip()
    place = f"{found.file}:{start.line + 1}"
    owner = owner_of(found.node)
    return f"{place} in {owner}: {line}" if owner else f"{place}: {line}"

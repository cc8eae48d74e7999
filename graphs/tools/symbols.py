"""Definitions and references, from the syntax tree. Names are matched as written: no types are resolved."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from ast_grep_py import SgNode, SgRoot
from pydantic import Field

from graphs.core.errors import AyumiError
from graphs.tools.edits import apply
from graphs.tools.files import listing
from graphs.tools.text_file import Replacement, TextFile
from graphs.tools.workspace import Workspace

Name = Annotated[str, Field(pattern=r"^[\w$]+$", description="One identifier, without its class or module.")]

_LANGUAGES = {
    ending: language
    for language, endings in {
        "python": ".py .pyi",
        "javascript": ".js .jsx .mjs .cjs",
        "typescript": ".ts .mts .cts",
        "tsx": ".tsx",
        "go": ".go",
        "rust": ".rs",
        "java": ".java",
        "kotlin": ".kt .kts",
        "ruby": ".rb",
        "php": ".php",
        "swift": ".swift",
        "csharp": ".cs",
        "c": ".c",
        "cpp": ".h .cc .cpp .hpp",
    }.items()
    for ending in endings.split()
}
_DEFINING = ("definition", "declaration", "declarator", "_item", "_spec", "signature", "_specifier")
_NOT_DEFINING = ("parameter", "import", "export")


def find_definition(workspace: Workspace, name: Name, path: str = ".") -> str:
    """Find where a function, class, method, type or variable is defined."""
    return listing(_row(*place) for place in _occurrences(workspace, name, path) if _is_defined(place[2]))


def find_references(workspace: Workspace, name: Name, path: str = ".") -> str:
    """Find the uses of a name in code, each with the definition that it is in. Comments and strings do not count."""
    return listing(_row(*place) for place in _occurrences(workspace, name, path) if not _is_defined(place[2]))


def list_symbols(workspace: Workspace, path: str) -> str:
    """List what a file or folder defines."""
    return listing(
        _row(workspace.name(file), text, node)
        for file, text in workspace.texts(path, tuple(_LANGUAGES))
        for node in _names(file, text, r"[\w$]+")
        if _is_defined(node)
    )


async def rename_symbol(workspace: Workspace, name: Name, new_name: Name, path: str = ".") -> str:
    """Rename every identifier of this name under a path. Check first that they are all the same thing."""
    changes = {}
    for source, text in workspace.texts(path, tuple(_LANGUAGES)):
        if name in text and _names(source, text, _escaped(name)):
            file = TextFile.of(workspace, source)
            spans = [node.range() for node in _names(source, file.text, _escaped(name))]
            changes[file] = [Replacement(span.start.index, span.end.index, new_name) for span in spans]
    if not changes:
        raise AyumiError("not_found", f"No identifier is named {name}.")
    return await apply(workspace, changes)


def _occurrences(workspace: Workspace, name: str, path: str) -> Iterator[tuple[str, str, SgNode]]:
    for file, text in workspace.texts(path, tuple(_LANGUAGES)):
        if name in text:
            yield from ((workspace.name(file), text, node) for node in _names(file, text, _escaped(name)))


def _escaped(name: str) -> str:
    return name.replace("$", r"\$")


def _names(file: Path, text: str, pattern: str) -> list[SgNode]:
    nodes = SgRoot(text, _LANGUAGES[file.suffix.lower()]).root().find_all(regex=f"^{pattern}$")
    return [n for n in nodes if n.is_leaf() and n.kind().endswith(("identifier", "constant", "name", "_pattern"))]


def _is_defined(node: SgNode) -> bool:
    parent = node.parent()
    if parent is not None and parent.kind() == "assignment":  # In Python and Ruby, only one outside any function.
        return parent.field("left") == node and not any(map(_is_function, parent.ancestors()))
    return any(_defined_by(above) == node for above in node.ancestors()[:2])


def _defined_by(node: SgNode) -> SgNode | None:
    kind = node.kind()
    if not (
        kind.endswith(_DEFINING)
        or kind in ("class", "module", "method", "singleton_method", "preproc_def", "preproc_function_def")
    ):
        return None
    if any(word in kind for word in _NOT_DEFINING) or (kind.endswith("_specifier") and not node.field("body")):
        return None
    if kind in ("function_declaration", "class_declaration") and not node.field("name"):  # Kotlin has no fields.
        return next((child for child in node.children() if child.kind().endswith("identifier")), None)
    name = node.field("name") or node.field("declarator") or node.field("property")
    if name and name.kind() == "qualified_identifier":
        return name.field("name")
    return _defined_by(name) if name and name.kind() == "function_declarator" else name


def _is_function(node: SgNode) -> bool:
    return "function" in node.kind() or "method" in node.kind()


def _row(file: str, text: str, node: SgNode) -> str:
    start = node.range().start
    line = text[text.rfind("\n", 0, start.index) + 1 : start.index + 200].partition("\n")[0].strip()
    around = (_defined_by(a) for a in reversed(node.ancestors()) if not a.kind().startswith("variable"))
    owner = ".".join(name.text() for name in around if name and name != node and name.is_leaf())
    return f"{file}:{start.line + 1}{f' in {owner}' if owner else ''}: {line}"

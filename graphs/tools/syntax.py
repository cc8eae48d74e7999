"""The names in a source file, from its syntax tree. They are matched as written: no types are resolved."""

from pathlib import Path

from ast_grep_py import SgNode, SgRoot

_ENDINGS_BY_LANGUAGE = {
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
}
_LANGUAGES = {ending: language for language, endings in _ENDINGS_BY_LANGUAGE.items() for ending in endings.split()}
SOURCE_ENDINGS = tuple(_LANGUAGES)

# The kinds of node, as the grammars of those languages name them.
_NAME_ENDINGS = ("identifier", "constant", "name", "_pattern")
_DEFINING_ENDINGS = ("definition", "declaration", "declarator", "_item", "_spec", "signature")
_DEFINING_KINDS = ("class", "module", "method", "singleton_method", "preproc_def", "preproc_function_def")
_NOT_DEFINING = ("parameter", "import", "export")


def identifiers(file: Path, text: str, name: str | None = None) -> list[SgNode]:
    """Every identifier, or those of one name."""
    if name is not None and name not in text:
        return []
    pattern = r"[\w$]+" if name is None else name.replace("$", r"\$")
    nodes = SgRoot(text, _LANGUAGES[file.suffix.lower()]).root().find_all(regex=f"^{pattern}$")
    return [node for node in nodes if node.is_leaf() and node.kind().endswith(_NAME_ENDINGS)]


def is_definition(identifier: SgNode) -> bool:
    parent = identifier.parent()
    if parent is not None and parent.kind() == "assignment":  # In Python and Ruby, only one outside any function.
        return parent.field("left") == identifier and not any(map(_is_function, parent.ancestors()))
    return any(_name_defined_by(above) == identifier for above in identifier.ancestors()[:2])


def owner_of(identifier: SgNode) -> str:
    """The definitions that it stands in, such as `Order.bill`."""
    around = [node for node in reversed(identifier.ancestors()) if not node.kind().startswith("variable")]
    names = map(_name_defined_by, around)
    return ".".join(name.text() for name in names if name and name != identifier and name.is_leaf())


def _name_defined_by(node: SgNode) -> SgNode | None:
    if not _defines(node):
        return None
    is_kotlin = node.kind() in ("function_declaration", "class_declaration") and not node.field("name")
    if is_kotlin:  # Its grammar has no fields.
        return next((child for child in node.children() if child.kind().endswith("identifier")), None)
    name = node.field("name") or node.field("declarator") or node.field("property")
    if name and name.kind() == "qualified_identifier":
        return name.field("name")
    if name and name.kind() == "function_declarator":
        return _name_defined_by(name)
    return name


def _defines(node: SgNode) -> bool:
    kind = node.kind()
    if any(word in kind for word in _NOT_DEFINING):
        return False
    if kind.endswith("_specifier"):  # In C, `struct point` with no body is a use.
        return node.field("body") is not None
    return kind.endswith(_DEFINING_ENDINGS) or kind in _DEFINING_KINDS


def _is_function(node: SgNode) -> bool:
    return "function" in node.kind() or "method" in node.kind()

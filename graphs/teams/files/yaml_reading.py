"""YAML as JSON data, within limits and with the line of every value."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from graphs.core.errors import AyumiError
from graphs.core.json_data import MAX_DEPTH
from graphs.teams.files.dialect import SCALAR_TAGS, TAG_PREFIX, compose, construct
from graphs.teams.files.place import Keys, Place, option_name

MAX_EXPANDED_SIZE = 2 * 2**20

_VALUE_SIZE = 8
_TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep. Flatten it."
_SYNTAX_REMEDY = "Indent with ordinary spaces, and quote any text that holds ': ' or starts with a bracket."


def parse_yaml(text: str, file: Path) -> tuple[Any, Place]:
    try:
        return _only_document(text, file)
    except MaxDepthExceededError as error:
        raise _error(file, error.problem_mark, _TOO_DEEP) from None
    except MarkedYAMLError as error:
        problem = f"Not valid YAML: {error.problem or error.context}. {_SYNTAX_REMEDY}"
        raise _error(file, error.problem_mark, problem) from None
    except ReaderError:
        raise Place(file).error("Not valid YAML: it holds a control character. Remove it.") from None
    except (AssertionError, LookupError, OverflowError, ValueError):  # The library lets these through.
        raise Place(file).error("Not valid YAML: a tag, an escape or the %YAML line is wrong. Remove it.") from None


def _only_document(text: str, file: Path) -> tuple[Any, Place]:
    documents = compose(text)
    if not documents:
        return None, Place(file)
    for later in documents[1:]:
        if later.value != "":  # A closing `---` opens an empty document.
            raise _error(file, later.start_mark, "A second document starts here. Keep one agent to a file.")
    survey = _Survey(file)
    survey.visit(documents[0])
    return construct(documents[0]), Place(file, survey.lines)


@dataclass
class _Survey:
    """A walk through a document, aliases and all, that notes each line and keeps the document to JSON's types."""

    file: Path
    lines: dict[Keys, int] = field(default_factory=dict)
    size: int = 0

    def visit(self, node: Node, keys: Keys = (), around: tuple[Node, ...] = ()) -> None:
        self.lines.setdefault(keys, node.start_mark.line + 1)
        self._check_limits(node, around)
        match node:
            case SequenceNode():
                node.tag = f"{TAG_PREFIX}seq"
                for index, item in enumerate(node.value):
                    self.visit(item, (*keys, index), (*around, node))
            case MappingNode():
                node.tag = f"{TAG_PREFIX}map"
                self._visit_entries(node, keys, (*around, node))
            case _:
                _join_surrogates(node)
                if node.tag not in SCALAR_TAGS:
                    tag = str(node.tag).removeprefix(TAG_PREFIX)
                    raise self._error(node, f"The tag {tag} is not supported. Write a plain value.")

    def _visit_entries(self, mapping: MappingNode, keys: Keys, around: tuple[Node, ...]) -> None:
        names = set()
        for key, value in mapping.value:
            if not isinstance(key, ScalarNode):
                raise self._error(key, "A key must be text. Quote a value that starts with {{ or [.")
            _join_surrogates(key)
            if key.value in names:
                raise self._error(key, f"{key.value!r} is given twice. Remove one.")
            if key.value.startswith("\u3000"):
                raise self._error(key, "This line is indented with full-width spaces. Use ordinary ones.")
            names.add(key.value)
            is_merge = key.value == "<<" and isinstance(value, MappingNode)
            key.tag = f"{TAG_PREFIX}merge" if is_merge else f"{TAG_PREFIX}str"
            inner = (*keys, option_name(key.value))
            self.lines[inner] = key.start_mark.line + 1
            self.visit(value, inner, around)

    def _check_limits(self, node: Node, around: tuple[Node, ...]) -> None:
        self.size += _VALUE_SIZE
        if isinstance(node, ScalarNode):
            self.size += len(node.value)
        if node in around:
            raise self._error(node, "This holds an alias of its own anchor. Move the alias outside it.")
        if len(around) > MAX_DEPTH:
            raise self._error(node, _TOO_DEEP)
        if self.size > MAX_EXPANDED_SIZE:
            raise self._error(node, "With its aliases expanded, the file is too large. Use fewer of them.")

    def _error(self, node: Node, message: str) -> AyumiError:
        return _error(self.file, node.start_mark, message)


def _join_surrogates(scalar: Node) -> None:
    """JSON escapes an emoji as two halves, which the library leaves apart."""
    scalar.value = scalar.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _error(file: Path, mark: Any, message: str) -> AyumiError:
    line = mark.line + 1 if mark else 1
    return AyumiError("config", f"{file}:{line}: {message}")
